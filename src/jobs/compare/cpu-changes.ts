// How two .pte files differ outside their delegates.
import { sameBytes } from "../../core/base/bytes.js";
import type { Step } from "../../core/containers/found.js";
import { type Argument, stepArgumentsIn } from "../../core/containers/pte/cpu-work.js";
import type { OpenFile } from "../write/pieces.js";

const CHUNK_BYTES = 2 ** 20;

export const fromTo = (what: string, before: string, after: string): string[] =>
  before === after ? [] : [`${what}: ${before} -> ${after}`];

function stepChanges(before: Step[], after: Step[]): string[] {
  const [old, fresh] = [before, after].map((steps) =>
    steps.map(({ op, delegate }) => op ?? `delegate ${delegate}`).join(", "),
  );
  if (old !== fresh) return fromTo("steps", old, fresh);
  return after.flatMap((step, at) => [
    ...fromTo(
      `${step.op ?? `delegate ${step.delegate}`} weight bytes`,
      `${before[at].weightBytes}`,
      `${step.weightBytes}`,
    ),
    ...(["input", "output"] as const).flatMap((side) =>
      (step[`${side}s`] ?? []).flatMap((_, port) => {
        const [was, is] = [before[at], step].map((each) => {
          const quantization = each[`${side}s`]?.[port]?.quantization;
          return quantization
            ? `scale ${Number(quantization.scale.toPrecision(7))}, zero point ${quantization.zeroPoint}`
            : "not quantised";
        });
        return fromTo(`${side} ${port} of delegate ${step.delegate}`, was, is);
      }),
    ),
  ]);
}

function argumentText(argument: Argument | undefined): string {
  if (!argument || "weight" in argument) return argument ? "a weight" : "none";
  if ("number" in argument) return `${argument.number}`;
  return argument.from < 0 ? `input ${argument.position}` : `value ${argument.position} of step ${argument.from}`;
}

/** Null if either weight is not in its file. */
function haveSameWeight(files: OpenFile[], pair: (Argument | undefined)[]): boolean | null {
  const [old, fresh] = pair.map((argument) => (argument && "weight" in argument ? argument.weight : undefined));
  if (old === null || fresh === null) return null;
  for (let at = 0; old && fresh && at < Math.min(old.byteLength, fresh.byteLength); at += CHUNK_BYTES) {
    const length = Math.min(CHUNK_BYTES, old.byteLength - at, fresh.byteLength - at);
    if (!sameBytes(files[0].read(old.offset + at, length), files[1].read(fresh.offset + at, length))) return false;
  }
  return true;
}

/** `isWhole` is false if some weights or steps could not be read. */
export function cpuChanges(files: OpenFile[]): { details: string[]; isWhole: boolean } {
  const [oldSteps, freshSteps] = files.map(({ model }) => model.steps);
  const [before, after] = files.map((file) => (file.model.steps ? stepArgumentsIn(file) : null));
  if (!oldSteps || !freshSteps || !before || !after)
    return { details: [], isWhole: files.every(({ model }) => model.container !== "pte") };
  const details = stepChanges(oldSteps, freshSteps);
  let isWhole = true;
  for (const [at, { op, delegate }] of details[0]?.startsWith("steps") ? [] : freshSteps.entries())
    for (const [position, argument] of after[at].entries()) {
      const what = `argument ${position} of ${op ?? `delegate ${delegate}`}`;
      const isSame = haveSameWeight(files, [before[at][position], argument]);
      isWhole &&= isSame !== null;
      details.push(
        ...fromTo(what, argumentText(before[at][position]), argumentText(argument)),
        ...(isSame === false ? [`${what}: its values differ`] : []),
      );
    }
  return { details, isWhole };
}
