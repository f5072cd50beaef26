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
  return `resource ${port.resource}${port.name === null ? "" : ` (${port.name})`}${type}`;
}

export function printSegments(segments: Omit<Segment, "text">[], indent: string): void {
  if (segments.length === 0) return;
  print(
    `${indent}segments, in ${segments.some(({ step }) => step === null) ? "table order, since the run order is not known" : "run order"}:`,
  );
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
