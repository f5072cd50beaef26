import type { Frame } from "../base/frames.js";
import { type ExecuTorchPart, execuTorchPart } from "./executorch.js";

/** One part of a debug name: plain text, a `file:line:column`, or an ExecuTorch object. */
export type NamePart =
  | {
      /** Tells it from the other kinds of part. */
      kind: "plain";
      /** The part, as it was written. */
      text: string;
    }
  | {
      /** Tells it from the other kinds of part. */
      kind: "location";
      /** The part, as it was written. */
      text: string;
      /** As it was written. */
      file: string;
      /** From 1; 0 for none. */
      line: number;
      /** The producer's number. */
      column: number;
    }
  | ExecuTorchPart;

/** A debug name, taken apart. */
export interface ParsedName {
  /** As the producer wrote it. */
  raw: string;
  /** Several for a fused name; none for the empty name. */
  parts: NamePart[];
  /** What operators are grouped by: the name less its places, unless it has nothing else. An ExecuTorch object gives its module path or node name. */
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

function textPart(text: string): NamePart {
  const match = text.includes(":") ? /^(.+):(\d{1,10}):(\d{1,10})$/s.exec(text) : null;
  if (!match) return { kind: "plain", text };
  return { kind: "location", text, file: match[1], line: Number(match[2]), column: Number(match[3]) };
}

/** A part as a layer's name shows it. */
export function partLabel(part: NamePart): string {
  return part.kind === "executorch" ? (part.modulePath ?? part.nodeName ?? part.text) : part.text;
}

/** Nodes of one ExecuTorch module are one layer. Other repeats stay: TFLite tells some layers apart by them alone. */
export function joinedLabels(parts: NamePart[], labelOf: (part: NamePart) => string): string | null {
  const labels: string[] = [];
  const seen = new Set<string>();
  for (const part of parts) {
    const label = labelOf(part);
    if (part.kind !== "executorch" || !seen.has(label)) labels.push(label);
    seen.add(label);
  }
  return labels.join(";") || null;
}

export function layerOfParts(parts: NamePart[], labelOf: (part: NamePart) => string = partLabel): string | null {
  const named = parts.filter(({ kind }) => kind !== "location");
  return joinedLabels(named.length > 0 ? named : parts, labelOf);
}

/**
 * Takes a debug name apart into its plain names, places and ExecuTorch objects. An object has the whole Python stack.
 * @example
 * parseName("stem/Conv2D;net.py:8:9").parts.map(({ kind }) => kind); // ["plain", "location"]
 * @group Start here
 */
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
    if (text !== "")
      parts.push(value === undefined ? textPart(text) : (execuTorchPart(text, value) ?? { kind: "plain", text }));
    start = end + 1;
  }
  return { raw, parts, layer: parts.length === 1 ? partLabel(parts[0]) : layerOfParts(parts) };
}

/** Every place in source that a part mentions, innermost first. */
export function framesOf(part: NamePart): Frame[] {
  if (part.kind === "executorch") return [...part.passes, ...part.stack];
  return part.kind === "location" && part.line > 0 ? [{ function: null, file: part.file, line: part.line }] : [];
}

const SOURCE_FILE = /\.(py|pyi|ipynb|mlir|tosa|tflite|onnx|pb|pt2?|c|cc|cpp|h|hpp|cu|rs|jl|js|ts|txt)$|^<.*>$|^-$/i;

/** Whether a part that reads as a place, such as `model/split:1:2` or `encoder.attn:1:2`, names no file that a model comes from. */
export function isDoubtfulPlace(part: NamePart): boolean {
  return part.kind === "location" && !SOURCE_FILE.test(part.file);
}
