// Locations and tensors as people read them.

import { distinct } from "../../core/base/collections.js";
import { plainFunctionName } from "../../core/base/frames.js";
import type { AttributeScalar, Attributes } from "../../core/graph/attributes.js";
import type { ParsedName } from "../../core/graph/names.js";
import { parseName } from "../../core/graph/names.js";
import type { TensorType } from "../../core/graph/tensor-types.js";
import type { Location } from "../../core/lookup/location.js";
import type { Access } from "../../core/shader/accesses.js";
import { pathParts } from "../../core/sources/paths.js";
import type { ListedWeight, Weight } from "../../model/weights.js";
import { shownFrames } from "./python-frames.js";

const MOST_USERS = 20;

/** Gives the text of a source line, or null. */
export type LineQuoter = (file: string, line: number) => string | null;

export function hex(offset: number): string {
  return `0x${offset.toString(16)}`;
}

/** `300,775,552`, or `unknown`. */
export function countText(count: number | null): string {
  if (count === null) return "unknown";
  return Math.abs(count) < 1000 ? `${count}` : `${count}`.replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `light.glsl:42:7`; a column of 0 is left out. */
export function placeText({
  file,
  line,
  column,
}: {
  /** Null prints as `??`. */
  file: string | null;
  /** Null or 0 prints as `?`. */
  line: number | null;
  /** Null or 0 is left out. */
  column?: number | null;
}): string {
  return `${file ?? "??"}:${line || "?"}${column ? `:${column}` : ""}`;
}

/** `1x224x224x3 int8`. */
export function tensorText({ shape, elementType }: TensorType): string {
  return `${shape ? shape.map((size) => size ?? "?").join("x") || "scalar" : "unranked"} ${elementType ?? "?"}`;
}

/** A float that was 32 bits or fewer has no more digits than tell it from its neighbours. */
function scalarText(value: AttributeScalar): string {
  if (typeof value !== "number" || Number.isSafeInteger(value) || Math.fround(value) !== value) return `${value}`;
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return `${Number(value.toPrecision(digits))}`;
}

/** One value: `[2, 2]`, `INT32`, or `unknown`. */
export function attributeText(value: Attributes[string]): string {
  return value === null
    ? "unknown"
    : Array.isArray(value)
      ? `[${value.map(scalarText).join(", ")}]`
      : scalarText(value);
}

/** `stride [2, 2], acc_type INT32`. */
export function attributesText(attributes: Attributes): string {
  return Object.entries(attributes)
    .map(([name, value]) => `${name} ${attributeText(value)}`)
    .join(", ");
}

/** `864 bytes at byte 4016 of the file (constant 3)`. */
export function weightPlaceText({ byteLength, fileOffset, constantId }: Weight | ListedWeight): string {
  const size = byteLength === null ? "unknown size" : `${countText(byteLength)} bytes`;
  if (constantId === null) return `${size}, in the module`;
  return `${size}, ${fileOffset === null ? "outside the module" : `at byte ${fileOffset} of the file`} (constant ${constantId})`;
}

/** The first few of the layers that use a weight or, where they have no names, of the operators. */
export function usersText({ layers, operations, isOutput }: Weight | ListedWeight): string {
  const users = layers.length > 0 ? layers : operations;
  const shown = isOutput ? ["the graph's output"] : [];
  const more = shown.length + users.length - MOST_USERS;
  for (const user of users)
    if (shown.push(typeof user === "number" ? `%${user}` : nameText(user)) === MOST_USERS) break;
  return `${shown.join(", ") || "no operator"}${more > 0 ? ` and ${more} more` : ""}`;
}

/** A function's name without the parameter types that glslang adds to it; `??` for none. */
export function functionText(name: string | null): string {
  return name === null ? "??" : plainFunctionName(name);
}

/** `particles.p[i].vel (set 0, binding 0)`. */
export function accessText({ path, set, binding }: Access): string {
  return binding === null ? path : `${path} (set ${set ?? 0}, binding ${binding})`;
}

export function hasDebugInfo(location: Location): boolean {
  return (
    location.line !== null ||
    location.layer !== null ||
    location.names.some(Boolean) ||
    location.tensorNames.some(Boolean)
  );
}

/** A debug name, with each ExecuTorch object as its module path and node. */
export function nameText(raw: string): string {
  if (!raw.includes("{")) return raw;
  const texts = parseName(raw).parts.map((part) => {
    if (part.kind !== "executorch") return part.text;
    const { modulePath, nodeName } = part;
    return modulePath && nodeName ? `${modulePath} (${nodeName})` : (modulePath ?? nodeName ?? "(unnamed node)");
  });
  return texts.join(";");
}

/** A line for each ExecuTorch node of a name: what it was called in the model, and which pass rewrote or made it. */
export function nodeTexts({ parts }: ParsedName): string[] {
  return parts.flatMap((part) => {
    if (part.kind !== "executorch") return [];
    const { nodeName, earlierNodeNames, stack, passes } = part;
    const origin = earlierNodeNames.length > 0 ? `, from ${earlierNodeNames.at(-1)}` : "";
    // ExecuTorch's base class only replays a node, so its frame names no pass.
    const pass = passes.findLast(({ file }) => !file?.endsWith("pass_base.py"));
    const passName = pass && placeText({ file: pathParts(pass.file ?? "").at(-1) ?? null, line: pass.line });
    const made = `, made by ${pass ? `the pass at ${passName}` : "a pass"}, which recorded no line of the model`;
    const history = stack.length === 0 && passes.length > 0 ? made : pass ? `, lowered by the pass at ${passName}` : "";
    return `${nodeName ?? "??"}${origin}${history}`;
  });
}

function nameLines({ op, names, tensorNames, layer }: Location): string[] {
  const lines = layer === null ? [] : [`layer ${nameText(layer)}`];
  for (const name of names.map(parseName)) {
    if (name.layer !== layer && name.layer !== null)
      lines.push(`${op === "OpGraphARM" ? "graph" : "name"} ${nameText(name.raw)}`);
    for (const node of nodeTexts(name)) lines.push(`node ${node}`);
  }
  // The converter names a graph's output after the operator that gives it.
  for (const name of tensorNames) if (name !== "" && !names.includes(name)) lines.push(`tensor ${nameText(name)}`);
  return distinct(lines);
}

/** What is known of a location, a fact to a line. Inlined frames are laid out as `addr2line -fip` does. */
export function describeLocation(location: Location, quote?: LineQuoter): string[] {
  const lines = nameLines(location);
  const [here, ...callers] = shownFrames(location);
  if (here.line !== null || here.function !== null)
    lines.push(`${here.function === null ? "" : `${functionText(here.function)} `}at ${placeText(here)}`);
  const relation = location.names.length > 0 ? "called from" : "inlined by";
  for (const caller of callers) lines.push(` (${relation}) ${functionText(caller.function)} at ${placeText(caller)}`);
  const text = here.file === null || here.line === null ? null : quote?.(here.file, here.line);
  if (typeof text === "string")
    lines.push(`${String(here.line).padStart(5)} | ${text.replaceAll("\t", "    ").slice(0, 400)}`);
  return lines;
}

const VERBS: Readonly<Record<Access["kind"], string>> = {
  read: "reads",
  write: "writes",
  update: "updates",
  pointer: "points to",
  declaration: "declares",
};

/** `writes dst.d[i] (set 0, binding 1)`. */
export function touchText(access: Access): string {
  return `${VERBS[access.kind]} ${accessText(access)}`;
}
