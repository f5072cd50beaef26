import { distinct } from "../collections.js";
import type { Frame } from "../module/frames.js";

export type NamePart =
  | { kind: "plain"; text: string }
  | { kind: "location"; text: string; file: string; line: number; column: number }
  | {
      kind: "executorch";
      text: string;
      nodeName: string | null;
      operatorName: string | null;
      /** The dotted path of the innermost `nn.Module`. */
      modulePath: string | null;
      /** The Python stack, innermost frame first. */
      stack: Frame[];
    };

export interface ParsedName {
  raw: string;
  /** Several for a fused name; none for the empty name. */
  parts: NamePart[];
  /** What operators are grouped by: the name, with each ExecuTorch object replaced by its module path or node name. */
  layer: string | null;
}

/** A name full of braces that never close must not be rescanned for each of them. */
const MOST_FAILED_OBJECTS = 8;

/** One past the brace that closes the object at `start`; -1 if none does. */
function objectEnd(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === "\\" ? 1 : 0;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return at + 1;
  }
  return -1;
}

function parseObject(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function field(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>)[key] : undefined;
}

function textOrNull(value: unknown): string | null {
  return typeof value === "string" && value !== "" ? value : null;
}

function pythonStack(trace: unknown): Frame[] {
  const frames: Frame[] = [];
  for (const line of (Array.isArray(trace) ? trace : [trace]).flatMap(
    (entry) => textOrNull(entry)?.split("\n") ?? [],
  )) {
    const match = /^File "([^"]*)", line (\d{1,10})(?:, in (.*))?$/.exec(line.trim());
    if (match && Number(match[2]) > 0)
      frames.push({ function: match[3] ?? null, file: match[1], line: Number(match[2]) });
  }
  return frames.reverse();
}

function objectPart(text: string, value: unknown): NamePart {
  const aten = field(value, "aten_info");
  const torch = field(value, "torch_info");
  if (aten === undefined && torch === undefined) return { kind: "plain", text };
  const modules = field(torch, "nn_module_stack");
  const innermost = typeof modules === "object" && modules !== null ? Object.values(modules).at(-1) : undefined;
  return {
    kind: "executorch",
    text,
    nodeName: textOrNull(field(aten, "node_name")),
    operatorName: textOrNull(field(aten, "operator_name")),
    modulePath: textOrNull(field(innermost, "0")),
    stack: pythonStack(field(torch, "stack_trace")),
  };
}

function textPart(text: string): NamePart {
  const match = text.includes(":") ? /^(.+):(\d{1,10}):(\d{1,10})$/s.exec(text) : null;
  if (!match) return { kind: "plain", text };
  return { kind: "location", text, file: match[1], line: Number(match[2]), column: Number(match[3]) };
}

/** A part as a layer's name shows it. */
export function partLabel(part: NamePart): string {
  return part.kind === "executorch" ? (part.modulePath ?? part.nodeName ?? part.text) : part.text;
}

/** Splits a debug name at `;`, though never inside a JSON object, and reads each part. */
export function parseName(raw: string): ParsedName {
  const parts: NamePart[] = [];
  let failedObjects = 0;
  for (let start = 0; start < raw.length; ) {
    let opening = start;
    while (raw[opening] === " ") opening++;
    let after = start;
    let value: unknown;
    if (raw[opening] === "{" && failedObjects < MOST_FAILED_OBJECTS) {
      const end = objectEnd(raw, opening);
      value = end < 0 ? undefined : parseObject(raw.slice(opening, end));
      if (value === undefined) failedObjects++;
      else after = end;
    }
    const separator = raw.indexOf(";", after);
    const end = separator < 0 ? raw.length : separator;
    const text = raw.slice(start, end);
    if (text !== "") parts.push(value === undefined ? textPart(text) : objectPart(text, value));
    start = end + 1;
  }
  const layer = parts.length === 1 ? partLabel(parts[0]) : distinct(parts.map(partLabel)).join(";") || null;
  return { raw, parts, layer };
}

/** Every place in source that a part mentions, innermost first. */
export function framesOf(part: NamePart): Frame[] {
  if (part.kind === "executorch") return part.stack;
  return part.kind === "location" && part.line > 0 ? [{ function: null, file: part.file, line: part.line }] : [];
}
