import { encode, type SourceMapSegment } from "@jridgewell/sourcemap-codec";
import { cached } from "../collections.js";
import type { SpirvModule } from "../model/module.js";
import { isDebugTag } from "../module/instructions.js";
import { ownFrame } from "./python-frames.js";

/** An ECMA-426 source map. */
export interface SourceMap {
  version: 3;
  sources: string[];
  sourcesContent: (string | null)[];
  names: string[];
  mappings: string;
}

const LONGEST_REBUILT_TEXT = 100_000;

/** Text in which line N is the recorded line N. Where `#line` makes the embedded text differ, it is rebuilt. */
function contentOf({ resolver }: SpirvModule, file: string, lines: Set<number>): string | null {
  const { sources, sourceLines } = resolver.shader;
  const positions = Array.from(lines, (line) => ({ line, position: sourceLines.locate(file, line) }));
  if (positions.every(({ line, position }) => !position || (position.file === file && position.line === line)))
    return sources.text(file);
  const length = positions.reduce((last, { line, position }) => Math.max(last, position ? line : 0), 0);
  return length > LONGEST_REBUILT_TEXT
    ? null
    : Array.from({ length }, (_, at) => sourceLines.locate(file, at + 1)?.text ?? "").join("\n");
}

/**
 * As for WebAssembly, the module is line 1 and a column is a byte offset. A name is the function, or else the layer.
 * Source columns count from 0, as the standard has it: one less than the producer's number.
 */
export function toSourceMap(module: SpirvModule): SourceMap {
  const { resolver } = module;
  const files = new Map<string, { index: number; lines: Set<number> }>();
  const names = new Map<string, number>();
  const segments: SourceMapSegment[] = [];
  let last: number[] = [];
  for (let row = 0; row < resolver.code.count; row++) {
    const offset = resolver.code.offsetOf(row);
    // Debug instructions that a sidecar put back take up no bytes.
    if (offset === (resolver.code.offsetOf(row + 1) || module.byteLength)) continue;
    const location = isDebugTag(resolver.code.tags[row]) ? null : resolver.locate(row, false);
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
    sources: [...files.keys()],
    sourcesContent: Array.from(files, ([file, { lines }]) => contentOf(module, file, lines)),
    names: [...names.keys()],
    mappings: encode([segments]),
  };
}
