import { sum } from "../core/base/collections.js";
import type { PlacedStep } from "../jobs/export/steps.js";
import { countText, placeText, tensorText } from "../jobs/text/describe.js";
import type { Segment, SegmentPort, TableEntry } from "../model/segments.js";
import { print } from "./output.js";

const MOST_OPERATORS = 12;

/** `table index 2, in delegate 0 of forward`. */
export function tablePlace({
  tableIndex,
  method,
  delegate,
}: Pick<TableEntry, "method" | "delegate"> & { tableIndex: number | null }): string {
  return `table index ${tableIndex}${delegate === null ? "" : `, in delegate ${delegate} of ${method ?? "a method"}`}`;
}

function portText(port: SegmentPort): string {
  const elementType = port.elementType ?? (port.format ? `VkFormat ${port.format}` : null);
  const type = port.format === null ? "" : `: ${tensorText({ ...port, elementType })}`;
  const alias = port.storage === port.resource ? "" : `, an alias of ${port.storage}`;
  const kind = port.kind === "buffer" || port.kind === "image" ? ` ${port.kind}` : "";
  return `resource ${port.resource}${port.name === null ? "" : ` (${port.name})`}${alias}${type}${kind}`;
}

export function printSegments(segments: Omit<Segment, "text">[], indent: string): void {
  if (segments.length === 0) return;
  const ofEach = segments.some(({ method }) => method !== segments[0].method) ? " for each method" : "";
  const order = segments.some(({ step }) => step === null)
    ? "table order, since the run order is not known"
    : `run order${ofEach}`;
  print(`${indent}segments, in ${order}:`);
  for (const segment of segments) {
    const { name, kind, language, module, workgroups } = segment;
    const code = module !== null ? `module ${module}` : segment.offset === null ? "no code" : language;
    print(
      `${indent}  ${name ?? "(unnamed)"}: ${kind}, ${code}, ${tablePlace(segment)}${workgroups ? `, ${workgroups.join("x")} workgroups` : ""}`,
    );
    for (const port of segment.inputs) print(`${indent}    reads ${portText(port)}`);
    for (const port of segment.outputs) print(`${indent}    writes ${portText(port)}`);
  }
}

function delegateText({ delegate, backend, first, last }: PlacedStep): string {
  const lines = first && last ? `, from ${placeText(first)} to ${placeText(last)}` : "";
  return `delegate ${delegate}${backend === "VgfBackend" ? "" : ` (${backend ?? "unknown back end"})`}${lines}`;
}

function operatorsText(kernels: PlacedStep[]): string {
  const more = kernels.length > MOST_OPERATORS ? ` and ${kernels.length - MOST_OPERATORS} more` : "";
  return `on the CPU: ${kernels
    .slice(0, MOST_OPERATORS)
    .map(({ op }) => op ?? "??")
    .join(", ")}${more}`;
}

/** A line for each delegate, and for each stretch of CPU operators. */
export function printSteps(steps: PlacedStep[], indent: string): void {
  let stretch: PlacedStep[] = [];
  for (const [at, step] of steps.entries()) {
    const { method, kind } = step;
    if (method !== steps[at - 1]?.method) print(`${indent}${method ?? "a method"} runs, in order:`);
    stretch.push(step);
    if (kind === "kernel" && steps[at + 1]?.kind === "kernel" && steps[at + 1].method === method) continue;
    const bytes = sum(stretch.map(({ weightBytes }) => weightBytes));
    const weights = bytes > 0 ? `, with ${countText(bytes)} bytes of weights outside the delegates` : "";
    print(`${indent}  ${kind === "kernel" ? operatorsText(stretch) : delegateText(step)}${weights}`);
    stretch = [];
  }
}
