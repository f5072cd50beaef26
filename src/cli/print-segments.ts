import type { Step } from "../containers/found.js";
import type { Segment, SegmentPort, TableEntry } from "../model/segments.js";
import { tensorText } from "../text/describe.js";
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

/** A line for each delegate, and for each stretch of CPU operators. Nothing if there are only delegates. */
export function printSteps(steps: Step[], indent: string): void {
  if (!steps.some(({ kind }) => kind === "kernel")) return;
  let operators: string[] = [];
  for (const [at, { method, kind, op, delegate }] of steps.entries()) {
    if (method !== steps[at - 1]?.method) print(`${indent}${method ?? "a method"} runs, in order:`);
    if (kind === "delegate") print(`${indent}  delegate ${delegate}`);
    else operators.push(op ?? "??");
    if (operators.length === 0 || (steps[at + 1]?.kind === "kernel" && steps[at + 1].method === method)) continue;
    const more = operators.length > MOST_OPERATORS ? ` and ${operators.length - MOST_OPERATORS} more` : "";
    print(`${indent}  on the CPU: ${operators.slice(0, MOST_OPERATORS).join(", ")}${more}`);
    operators = [];
  }
}
