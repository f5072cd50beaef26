import { distinct, memoizedByRow } from "../base/collections.js";
import { type Frame, NO_FRAMES } from "../base/frames.js";
import type { IndexedCode } from "../code/indexed-code.js";
import type { Strings } from "../code/strings.js";
import { GraphWord } from "../grammar/sets.js";
import type { Tag } from "../grammar/tags.js";
import { type ParsedName, parseName } from "./names.js";
import { isUsersOwn, preferring } from "./own-frames.js";

/** Where a name says that an operator came from. */
export interface NamePlace extends Frame {
  column: number | null;
  callers: readonly Frame[];
}

export interface Name extends ParsedName {
  place: NamePlace | null;
}

function placeOf({ parts }: ParsedName): NamePlace | null {
  for (const part of parts) {
    if (part.kind === "location" && part.line > 0) {
      return { function: null, file: part.file, line: part.line, column: part.column, callers: NO_FRAMES };
    }
    if (part.kind === "executorch" && part.stack.length > 0) {
      const [here, ...callers] = preferring(part.stack, isUsersOwn);
      return { ...here, column: null, callers: Object.freeze(callers) };
    }
  }
  return null;
}

export function rawNames(names: readonly Name[]): string[] {
  return names.length === 1 ? [names[0].raw] : distinct(names.map((name) => name.raw));
}

export function firstLayer(names: readonly Name[]): string | null {
  for (const { layer } of names) if (layer !== null) return layer;
  return null;
}

/** The names that graph records give to ids. Each string is parsed once. */
export class GraphNames {
  /** By the row of a string. */
  private readonly nameAt = memoizedByRow((row: number): Name | null => {
    const text = this.strings.at(row);
    const name = text === null ? null : parseName(text);
    return name && { raw: name.raw, parts: name.parts, layer: name.layer, place: placeOf(name) };
  });

  constructor(
    private readonly code: IndexedCode,
    private readonly strings: Strings,
  ) {}

  /** Null if the record's Name is not a string. */
  ofRecord(record: number): Name | null {
    return this.nameAt(this.code.operandRow(record, GraphWord.Name));
  }

  /** In module order, from the records of one kind. */
  of(id: number, tag: Tag.DebugGraph | Tag.DebugOperation | Tag.DebugTensor): Name[] {
    const { links, tags, data } = this.code;
    const names: Name[] = [];
    for (let link = links.first(id); link >= 0; link = links.next(link)) {
      const record = data.linkRows[link];
      const name = tags[record] === tag ? this.ofRecord(record) : null;
      if (name) names.push(name);
    }
    return names;
  }
}
