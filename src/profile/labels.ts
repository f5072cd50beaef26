import { addTo, NO_WORDS } from "../base/collections.js";
import { parseName } from "../graph/names.js";
import type { Operators } from "./operators.js";

export const MOST_FUSED_PARTS = 64;

/** Finds operators by a whole debug name, or by something shorter that a tool may call them. */
export class Labels {
  /** By a name's text: where its operators start in `rows`. They end where the next one's start. */
  private readonly starts: Uint32Array;
  private readonly rows: Uint32Array;
  private aliases?: Map<string, number[]>;

  constructor(private readonly operators: Operators) {
    const { names, texts } = operators;
    // Counted two places on, so that filling moves each start into its own place.
    const starts = new Uint32Array(texts.count + 2);
    operators.forEach((row) => {
      for (const name of names.all(row)) starts[name + 2]++;
    });
    for (let at = 1; at < starts.length; at++) starts[at] += starts[at - 1];
    this.rows = new Uint32Array(starts[starts.length - 1]);
    operators.forEach((row) => {
      for (const name of names.all(row)) this.rows[starts[name + 1]++] = row;
    });
    this.starts = starts;
  }

  /** The text of the name that a label is; -1 unless an operator has it. */
  nameOf(label: string): number {
    const name = this.operators.texts.find(label);
    return name >= 0 && this.starts[name] < this.starts[name + 1] ? name : -1;
  }

  rowsOf(name: number): Uint32Array {
    return name < 0 ? NO_WORDS : this.rows.subarray(this.starts[name], this.starts[name + 1]);
  }

  /** The operators of a name; or else of a layer, a part of a fused name, or an ExecuTorch node. */
  find(label: string): Uint32Array | number[] {
    const name = this.nameOf(label);
    if (name >= 0) return this.rowsOf(name);
    this.aliases ??= this.findAliases();
    const alias = label.trim();
    return (
      this.aliases.get(alias)?.flatMap((each) => [...this.rowsOf(each)]) ?? this.rowsOf(alias ? this.nameOf(alias) : -1)
    );
  }

  /** The names that go by each alias. A name that is its own only alias is listed only where others share that. */
  private findAliases(): Map<string, number[]> {
    const { operators } = this;
    const { names, texts } = operators;
    const ranks = new Uint32Array(this.starts.length);
    const aliases = new Map<string, number[]>();
    const isSimple = (name: number, text: string): boolean => texts.isPlain(name) && text === text.trim();
    let count = 0;
    operators.forEach((row) => {
      for (const name of names.all(row)) {
        if (ranks[name] !== 0) continue;
        ranks[name] = ++count;
        const text = texts.text(name);
        if (!isSimple(name, text)) for (const alias of aliasesOf(text)) addTo(aliases, alias.trim(), name);
      }
    });
    for (const [alias, sharers] of aliases) {
      const name = this.nameOf(alias);
      if (name >= 0 && isSimple(name, alias)) sharers.push(name);
      sharers.sort((a, b) => ranks[a] - ranks[b]);
    }
    return aliases;
  }
}

function aliasesOf(name: string): string[] {
  const { parts, layer } = parseName(name);
  const ofParts = parts
    .slice(0, MOST_FUSED_PARTS)
    .flatMap((part) => [part.text, part.kind === "executorch" ? part.nodeName : null]);
  return [...new Set([layer, ...ofParts])].filter((alias) => alias !== null);
}
