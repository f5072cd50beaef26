import { addTo } from "../base/collections.js";
import { Decorated } from "../code/decorations.js";
import type { IndexedCode } from "../code/indexed-code.js";
import type { BindingName } from "../containers/found.js";
import { Tag } from "../grammar/tags.js";
import type { Port } from "./types.js";

interface EntryPoints {
  names: string[];
  /** The first entry point's variables: inputs, then outputs. */
  variables: Uint32Array;
}

/** Follows a graph's inputs and outputs through its entry point to their bindings, and to the VGF's names. */
export class Interfaces {
  private readonly entryPoints = new Map<number, EntryPoints>();
  private readonly names = new Map<string, BindingName[]>();

  constructor(
    private readonly code: IndexedCode,
    bindingNames: BindingName[],
  ) {
    for (const row of code.rowsTagged(Tag.GraphEntryPoint)) {
      const variables = code.words(row, 3 + (code.stringBytes(row, 2).length >> 2));
      const entry = this.entryPoints.get(code.word(row, 1)) ?? { names: [], variables };
      entry.names.push(code.literalString(row, 2));
      this.entryPoints.set(code.word(row, 1), entry);
    }
    for (const name of bindingNames) {
      addTo(this.names, `${name.output} ${name.binding}`, name);
      addTo(this.names, `${name.output} ${name.binding} ${name.set}`, name);
    }
  }

  entryPointNames(graph: number): string[] {
    return this.entryPoints.get(graph)?.names ?? [];
  }

  /** `slot` counts the graph's inputs, then its outputs. */
  describe(graph: number, slot: number | null, output: boolean): Pick<Port, "set" | "binding" | "name"> {
    const variable = slot === null ? 0 : (this.entryPoints.get(graph)?.variables[slot] ?? 0);
    const set = this.code.decorations.value(variable, Decorated.DescriptorSet);
    const binding = this.code.decorations.value(variable, Decorated.Binding);
    const anySet = this.names.get(`${output} ${binding}`);
    const names = this.names.get(`${output} ${binding} ${set}`) ?? (anySet?.[0].set === null ? anySet : undefined);
    return { set, binding, name: names?.[0].name ?? null };
  }
}
