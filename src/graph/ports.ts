import { addTo } from "../collections.js";
import type { BindingName } from "../containers/found.js";
import type { Instructions } from "../module/instructions.js";
import { Tag } from "../scan/protocol.js";
import type { Port } from "./types.js";

const BINDING = 33;
const DESCRIPTOR_SET = 34;

interface EntryPoints {
  names: string[];
  /** The first entry point's variables: inputs, then outputs. */
  variables: Uint32Array;
}

/** Follows a graph's inputs and outputs through its entry point to their bindings, and to the VGF's names. */
export class Interfaces {
  private readonly entryPoints = new Map<number, EntryPoints>();
  private readonly bindings = new Map<number, number>();
  private readonly sets = new Map<number, number>();
  private readonly names = new Map<string, BindingName[]>();

  constructor(code: Instructions, bindingNames: BindingName[]) {
    for (const row of code.rowsTagged(Tag.GraphEntryPoint, Tag.Decorate)) {
      const target = code.word(row, 1);
      if (code.tags[row] === Tag.GraphEntryPoint) {
        const variables = code.words(row, 3 + (code.stringBytes(row, 2).length >> 2));
        const entry = this.entryPoints.get(target) ?? { names: [], variables };
        entry.names.push(code.literalString(row, 2));
        this.entryPoints.set(target, entry);
      } else if (code.word(row, 2) === BINDING) this.bindings.set(target, code.word(row, 3));
      else if (code.word(row, 2) === DESCRIPTOR_SET) this.sets.set(target, code.word(row, 3));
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
    const set = this.sets.get(variable) ?? null;
    const binding = this.bindings.get(variable) ?? null;
    const anySet = this.names.get(`${output} ${binding}`);
    const names = this.names.get(`${output} ${binding} ${set}`) ?? (anySet?.[0].set === null ? anySet : undefined);
    return { set, binding, name: names?.[0].name ?? null };
  }
}
