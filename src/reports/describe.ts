// Locations and tensors as people read them.
import type { TensorType } from "../graph/tensor-types.js";
import type { Location } from "../model/location.js";

/** Gives the text of a source line, or null. */
export type LineQuoter = (file: string, line: number) => string | null;

export function hex(offset: number): string {
  return `0x${offset.toString(16)}`;
}

/** `light.glsl:42:7`; a column of 0 is left out. */
export function placeText({
  file,
  line,
  column,
}: {
  file: string | null;
  line: number | null;
  column?: number | null;
}): string {
  return `${file ?? "??"}:${line || "?"}${column ? `:${column}` : ""}`;
}

/** `1x224x224x3 int8`. */
export function tensorText({ shape, elementType }: TensorType): string {
  return `${shape ? shape.map((size) => size ?? "?").join("x") : "unranked"} ${elementType ?? "?"}`;
}

/** glslang's OpName for a function carries its parameter types, as in `shade(vf3;vf3;`. */
export function functionText(name: string | null): string {
  return name === null ? "??" : name.replace(/\([^()]*$/, "");
}

export function hasDebugInfo(location: Location): boolean {
  return (
    location.line !== null ||
    location.layer !== null ||
    location.names.some(Boolean) ||
    location.tensorNames.some(Boolean)
  );
}

/** What is known of a location, a fact to a line. Inlined frames are laid out as `addr2line -fip` does. */
export function describeLocation(location: Location, quote?: LineQuoter): string[] {
  const { names, layer, file, line } = location;
  const lines: string[] = [];
  if (layer !== null) lines.push(`layer ${layer}`);
  for (const name of names) {
    if (name !== "" && name !== layer && name !== `${layer};`)
      lines.push(`${location.op === "OpGraphARM" ? "graph" : "name"} ${name}`);
  }
  for (const name of location.tensorNames) if (name !== "") lines.push(`tensor ${name}`);
  if (line !== null || location.function !== null) {
    lines.push(
      location.function === null
        ? `at ${placeText(location)}`
        : `${functionText(location.function)} at ${placeText(location)}`,
    );
  }
  const relation = names.length > 0 ? "called from" : "inlined by";
  for (const caller of location.callers)
    lines.push(` (${relation}) ${functionText(caller.function)} at ${placeText(caller)}`);
  const text = file === null || line === null ? null : quote?.(file, line);
  if (typeof text === "string")
    lines.push(`${String(line).padStart(5)} | ${text.replaceAll("\t", "    ").slice(0, 400)}`);
  return lines;
}
