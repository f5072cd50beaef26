import { cached, memoized } from "../../core/base/collections.js";
import { clip } from "../../core/base/errors.js";
import type { Name } from "../../core/graph/graph-names.js";
import { partLabel } from "../../core/graph/names.js";
import type { Line } from "../../core/shader/lines.js";
import type { LexicalScope } from "../../core/shader/scopes.js";
import { pathKey } from "../../core/sources/paths.js";
import { functionText, placeText } from "../text/describe.js";
import { ownPlace } from "../text/python-frames.js";
import { type Change, type FactKind, sourcePlace } from "./change.js";

/** Something that debug info says of an instruction, by its source identity. Equal facts are equal numbers. */
export type Fact = number;
/** Several facts in order. Equal lists are equal numbers. */
export type FactList = number;

const MOST_PARTS = 256;

const ownerText = (name: string | null): string => functionText(name && clip(name, 512));

/** A key has no leading slash, since paths are matched by their ends. */
const shownPath = (file: string): string => (file.startsWith("/") ? "/" : "") + pathKey(file);

function scopeText({ isFunction, function: name, file, line, column }: LexicalScope, spell: typeof pathKey): string {
  const place = placeText({ file: spell(file ?? "??"), line, column });
  return `${isFunction ? "" : "a block of "}${ownerText(name)} at ${place}`;
}

/** Numbers the facts of both sides alike. */
export class FactTable {
  readonly facts: ({ kind: FactKind; name: string } & Pick<Change, "file" | "line">)[] = [];
  readonly lists: Fact[][] = [];
  readonly line = memoized(({ file, line }: Line) =>
    this.factOf("line", `${this.pathOf(file)}:${line}`, { file, line }, `${shownPath(file)}:${line}`),
  );
  readonly scope = memoized((scope: LexicalScope) =>
    this.factOf("scope", scopeText(scope, pathKey), scope, scopeText(scope, shownPath)),
  );
  private readonly pathOf = memoized(pathKey);
  private readonly numbers = memoized((_: FactKind) => new Map<string, Fact>());
  private readonly listNumbers = new Map<string, FactList>();

  /** Each part counts alone, so fusing two layers loses neither. */
  named(kind: FactKind, names: Name[]): Fact[] {
    return names.flatMap(({ parts, place }) =>
      parts
        .slice(0, MOST_PARTS)
        .map((part) => this.factOf(kind, partLabel(part), place && ownPlace([place, ...place.callers]))),
    );
  }

  listOf(facts: Fact[]): FactList {
    return cached(this.listNumbers, facts.join(), () => this.lists.push(facts) - 1);
  }

  private factOf(kind: FactKind, key: string, place: Parameters<typeof sourcePlace>[0], name: string = key): Fact {
    return cached(this.numbers(kind), key, () => this.facts.push({ kind, name, ...sourcePlace(place) }) - 1);
  }
}
