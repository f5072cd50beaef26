import { cached } from "../base/collections.js";
import { clip, SpirvError } from "../base/errors.js";
import { Op } from "../grammar/op.generated.js";
import { type Editor, MOST_WORDS, Section, stringWords } from "./editor.js";

const LONGEST_STRING = 4 * (MOST_WORDS - 2) - 1;
const encoder = new TextEncoder();

/** The bytes of a literal string. What SPIR-V cannot hold is refused, not altered. */
export function encodeText(text: string | Uint8Array, what: string): Uint8Array {
  const bytes = typeof text === "string" ? encoder.encode(text) : text;
  if (bytes.includes(0))
    throw new SpirvError("cannot-write", `${what} holds a NUL character, which SPIR-V strings cannot`);
  if (typeof text === "string" && /\p{Surrogate}/u.test(text))
    throw new SpirvError("cannot-write", `${what} is not valid Unicode`);
  return bytes;
}

/** Finds what new records refer to, and adds it in the right section only when it is missing. */
export class Declarations {
  private readonly ids = new Map<string, number>();

  constructor(private readonly editor: Editor) {
    const { code } = editor;
    const remember = (key: string, row: number): number => cached(this.ids, key, () => code.ids[row]);
    for (let row = 0; row < code.count; row++) {
      const opcode = code.opcode(row);
      if (opcode === Op.TypeVoid) remember("void", row);
      else if (opcode === Op.TypeInt && code.word(row, 2) === 32 && code.word(row, 3) === 0) remember("uint", row);
      else if (opcode === Op.Constant && code.word(row, 1) === this.ids.get("uint"))
        remember(`${code.word(row, 3)}`, row);
    }
  }

  /** The id of a non-semantic set: an import that `fits`, or else a new import of `name`. */
  importSet(name: string, fits: (importName: string) => boolean): number {
    const { editor } = this;
    const { code } = editor;
    return cached(this.ids, name, () => {
      const extension = "SPV_KHR_non_semantic_info";
      if (
        editor.version < 0x10600 &&
        !code.rowsWith(Op.Extension).some((row) => code.literalString(row, 1) === extension)
      ) {
        editor.append(Section.Extensions, Op.Extension, stringWords(encoder.encode(extension)));
      }
      for (const row of code.rowsWith(Op.ExtInstImport)) if (fits(code.literalString(row, 2))) return code.ids[row];
      return this.define(Section.Imports, Op.ExtInstImport, (id) => [id, ...stringWords(encoder.encode(name))]);
    });
  }

  voidType(): number {
    return cached(this.ids, "void", () => this.define(Section.Types, Op.TypeVoid, (id) => [id]));
  }

  uint(value: number): number {
    const type = cached(this.ids, "uint", () => this.define(Section.Types, Op.TypeInt, (id) => [id, 32, 0]));
    return cached(this.ids, `${value}`, () => this.define(Section.Types, Op.Constant, (id) => [type, id, value]));
  }

  string(text: string): number {
    return cached(this.ids, `"${text}`, () => {
      const what = `the name "${clip(text, 40)}"`;
      const bytes = encodeText(text, what);
      if (bytes.length > LONGEST_STRING)
        throw new SpirvError("cannot-write", `${what} is over ${LONGEST_STRING} bytes long`);
      return this.newString(bytes);
    });
  }

  newString(bytes: Uint8Array): number {
    return this.define(Section.Strings, Op.String, (id) => [id].concat(stringWords(bytes)));
  }

  /** Adds a debug record, and gives its id. */
  record(section: Section, set: number, number: number, operands: number[]): number {
    const type = this.voidType();
    return this.define(section, Op.ExtInst, (id) => [type, id, set, number].concat(operands));
  }

  private define(section: Section, opcode: Op, operands: (id: number) => number[]): number {
    const id = this.editor.newId();
    this.editor.append(section, opcode, operands(id));
    return id;
  }
}
