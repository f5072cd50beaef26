import { decodeUtf8 } from "../../core/base/bytes.js";
import type { InstructionTable } from "../../core/code/table.js";
import type { SpirvModule } from "../../model/module.js";
import { friendlyNames } from "./friendly-names.js";
import { InstructionWriter } from "./instruction-writer.js";
import { TextBuffer } from "./text-buffer.js";

/** The text that `disassemble` gives, one instruction at a time and in any order, for a listing that scrolls. */
export class AssemblyLines {
  readonly #code: InstructionTable;
  readonly #names: Map<number, string>;
  readonly #out = new TextBuffer();
  readonly #writer: InstructionWriter;
  #ids?: Map<string, number>;

  constructor({ code }: SpirvModule) {
    this.#code = code;
    this.#names = friendlyNames(code, true);
    this.#writer = new InstructionWriter(code, this.#out, this.#names);
  }

  /** A row of `module.code`, indented to align with the others. A constant whose members were dropped ends in `…`. */
  text(row: number): string {
    const words = this.#code.allWords(row);
    this.#writer.write(row, words ?? this.#code.words(row));
    return decodeUtf8(this.#out.take()) + (words ? "" : " …");
  }

  /** An id as the text spells it: `%color`, or `%22` if it has no name. */
  spell(id: number): string {
    return `%${this.#names.get(id) ?? id}`;
  }

  /** The reverse of `spell`; undefined for a name that no id has. */
  idOf(spelled: string): number | undefined {
    if (/^%\d+$/.test(spelled)) return Number(spelled.slice(1));
    this.#ids ??= new Map(Array.from(this.#names, ([id, name]) => [`%${name}`, id]));
    return this.#ids.get(spelled);
  }
}

/** A module's instructions for display, less the debug ones. Each line's text is made when it is asked for. */
export class Listing {
  /** The byte offset of each instruction that is listed. */
  readonly offsets: number[];
  readonly #rows: number[];
  readonly #lines: AssemblyLines;

  constructor(module: SpirvModule) {
    const { code } = module;
    this.#rows = Array.from(code.ids.keys()).filter((row) => !code.isDebug(row) && !code.isRestored(row));
    this.#lines = new AssemblyLines(module);
    this.offsets = this.#rows.map((row) => code.offsetOf(row));
  }

  /** `%22 = OpLoad %v4float %color`, for a position in `offsets`. */
  text(position: number): string {
    return this.#lines.text(this.#rows[position]).trimStart();
  }
}
