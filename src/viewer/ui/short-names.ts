import { addTo, cached } from "../../core/base/collections.js";

const MOST_PIECES = 200;

/** A name's pieces: its path's parts, and a long part's words. Each ends with its separator. */
function piecesOf(name: string): string[] {
  const parts = name.match(name.includes("/") ? /[^/;]*[/;]|[^/;]+/g : /[^.;]*[.;]|[^.;]+/g) ?? [];
  return parts.flatMap((part) => (part.length > 14 ? (part.match(/[^_]{1,16}_?|_/gs) ?? []) : part));
}

/** Shortens names so that they can still be told apart: what goes first is what they have in common. */
export class ShortNames {
  private readonly names: string[];
  /** The first part of a fused name, where no other starts with it. */
  private readonly heads = new Map<string, string>();
  /** The name that each short form was given to. */
  private readonly owners = new Map<string, string>();
  /** For a piece at a position: the names that have it there. */
  private index?: Map<string, number[]>;

  constructor(names: Iterable<string>) {
    const byHead = new Map<string, string[]>();
    for (const name of new Set(names)) addTo(byHead, name.split(";", 1)[0], name);
    for (const [head, fused] of byHead) if (head !== "" && fused.length === 1) this.heads.set(fused[0], head);
    this.names = [...byHead.values()].flat().map((name) => this.heads.get(name) ?? name);
  }

  /** About `length` characters, and more where it takes more to tell it from the others. */
  of(whole: string, length: number): string {
    const name = whole.length <= length ? whole : (this.heads.get(whole) ?? whole);
    if (name.length <= length) return name;
    const pieces = piecesOf(name).slice(0, MOST_PIECES);
    const holders = pieces.map((piece, at) => this.holders(`${at} ${piece}`));
    // Of a fused name, the first part says most.
    const firstEnd = pieces.findIndex((piece) => piece.endsWith(";"));
    const isLater = (at: number): number => Number(firstEnd >= 0 && at > firstEnd);
    const rarestFirst = [...pieces.keys()].sort(
      (a, b) => isLater(a) - isLater(b) || holders[a].length - holders[b].length || a - b,
    );
    const kept = new Set(rarestFirst.slice(0, 1));
    const spell = (): string =>
      pieces
        .map((piece, at) => (kept.has(at) ? piece : at === 0 || kept.has(at - 1) ? "…" : ""))
        .join("")
        .replaceAll(".…", "…");

    let rivals = holders[rarestFirst[0]];
    for (const at of rarestFirst) {
      if (rivals.length <= 1) break;
      const others = new Set(holders[at]);
      const fewer = rivals.filter((rival) => others.has(rival));
      if (fewer.length < rivals.length) kept.add(at);
      rivals = fewer;
    }
    // What room is left goes to the pieces beside those, so that words stay whole.
    const distances = pieces.map((_, at) => Math.min(...Array.from(kept, (each) => Math.abs(at - each + 0.25))));
    const tells = (at: number): number => Number(holders[at].length < this.names.length);
    for (const at of rarestFirst.sort(
      (a, b) => isLater(a) - isLater(b) || tells(b) - tells(a) || distances[a] - distances[b],
    )) {
      if (kept.has(at)) continue;
      kept.add(at);
      if (spell().length > length) kept.delete(at);
    }
    // The same pieces at other positions can spell the same.
    return cached(this.owners, spell(), () => name) === name ? spell() : name;
  }

  private holders(key: string): number[] {
    if (!this.index) {
      this.index = new Map();
      for (const [number, name] of this.names.entries())
        for (const [at, piece] of piecesOf(name).slice(0, MOST_PIECES).entries())
          addTo(this.index, `${at} ${piece}`, number);
    }
    return this.index.get(key) ?? [];
  }
}
