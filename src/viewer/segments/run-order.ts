import { groupBy } from "../../core/base/collections.js";
import type { Step } from "../../core/containers/found.js";
import type { Segment } from "../../model/segments.js";

/** A segment, by its position; or the steps between two that are none, such as a `.pte`'s CPU operators. */
export type Slot = { method: string | null } & ({ position: number } | { steps: Step[] });

export function runOrder(segments: Segment[], steps: Step[]): Slot[] {
  const keyOf = ({ method, delegate }: Segment | Step): string => `${delegate} ${method}`;
  const byDelegate = groupBy(segments.keys(), (position) => keyOf(segments[position]));
  const slotOf = (position: number): Slot => ({ position, method: segments[position].method });
  const slots: Slot[] = [];
  for (const step of steps) {
    const [last, positions] = [slots.at(-1), step.kind === "delegate" && byDelegate.get(keyOf(step))];
    if (positions) slots.push(...positions.map(slotOf));
    else if (last && "steps" in last && last.method === step.method && last.steps[0].kind === step.kind)
      last.steps.push(step);
    else slots.push({ steps: [step], method: step.method });
  }
  const called = new Set(steps.map(keyOf));
  return [...slots, ...[...segments.keys()].filter((position) => !called.has(keyOf(segments[position]))).map(slotOf)];
}
