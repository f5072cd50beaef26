import type { Segment, SegmentPort, TableEntry } from "../index.js";
import { tensorText } from "../reports/describe.js";
import { print } from "./output.js";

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
