import { encode, type SourceMapSegment } from "@jridgewell/sourcemap-codec";
import { cached } from "../../core/base/collections.js";
import type { SourceLines } from "../../core/sources/source-lines.js";
import type { SpirvModule } from "../../model/module.js";
import { ownFrame } from "../text/python-frames.js";

/** An ECMA-426 source map. */
export interface SourceMap {
  /** Of the standard. */
  version: 3;
  /** The files, as URLs. */
  sources: string[];
  /** The text of each, where it is embedded. */
  sourcesContent: (string | null)[];
  /** The functions or layers. */
  names: string[];
  /** The segments, as base64 VLQ. */
  mappings: string;
}

const LONGEST_REBUILT_TEXT = 100_000;

/** SARIF and source maps name files by URL, in which `#`, `?`, `%` and a drive's colon would all mean something else. */
export function urlOf(file: string): string {
  const path = file.replaceAll("\\", "/").replace(/[#?%:<>"[\]{}^|`\p{Cc} ]/gu, encodeURIComponent);
  return path.replace(/^([a-z])%3A\//i, "file:///$1:/").replace(/^\/\//, "file:////");
}

/** Text in which line N is the recorded line N. Where `#line` makes the embedded text differ, it is rebuilt. */
function contentOf(sourceLines: SourceLines, file: string, text: string | null, lines: Set<number>): string | null {
  let isAsRecorded = true;
  let length = 0;
  for (const line of lines) {
    const position = sourceLines.locate(file, line);
    isAsRecorded &&= position ? position.file === file && position.line === line : !sourceLines.has(file, line);
    if (position) length = Math.max(length, line);
  }
  if (isAsRecorded) return text;
  return length > LONGEST_REBUILT_TEXT
    ? null
    : Array.from({ length }, (_, at) => sourceLines.locate(file, at + 1)?.text ?? "").join("\n");
}

/**
 * As for WebAssembly, the module is line 1 and a column is a byte offset. A name is the function, or else the layer.
 * Source columns count from 0, as the standard has it: one less than the producer's number.
 */
export function toSourceMap(module: SpirvModule): SourceMap {
  const { code } = module;
  const texts = new Map(module.sources.map(({ file, text }) => [file, text]));
  const { sourceLines } = module.resolver.shader;
  const files = new Map<string, { index: number; lines: Set<number> }>();
  const names = new Map<string, number>();
  const segments: SourceMapSegment[] = [];
  let last: number[] = [];
  for (let row = 0; row < code.count; row++) {
    const offset = code.offsetOf(row);
    if (code.isRestored(row)) continue;
    const location = code.isDebug(row) ? null : module.lookupRow(row, false);
    const fields: number[] = [];
    const place = location && ownFrame(location);
    if (place && place.file !== null && place.line !== null) {
      const file = cached(files, place.file, () => ({ index: files.size, lines: new Set<number>() }));
      file.lines.add(place.line);
      fields.push(file.index, place.line - 1, Math.max((place.column ?? 0) - 1, 0));
      const name = place.function ?? location.layer;
      if (name !== null) fields.push(cached(names, name, () => names.size));
    }
    if (fields.length > 0 || last.length > 0) segments.push([offset, ...fields] as SourceMapSegment);
    last = fields;
  }
  return {
    version: 3,
    sources: Array.from(files.keys(), urlOf),
    sourcesContent: Array.from(files, ([file, { lines }]) =>
      contentOf(sourceLines, file, texts.get(file) ?? null, lines),
    ),
    names: [...names.keys()],
    mappings: encode([segments]),
  };
}
