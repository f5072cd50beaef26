// Words in, assembly text out, as bytes. It knows nothing of debug info, and makes a string only for a float or a mask.
import { bytesOf } from "../../core/base/bytes.js";
import { literalTypeRow } from "../../core/code/constants.js";
import { OperandSpans } from "../../core/code/operand-spans.js";
import type { InstructionTable } from "../../core/code/table.js";
import { opcodeName } from "../../core/grammar/names.js";
import { FIRST_OPERAND, setNamed, TRANSLATOR_SET } from "../../core/grammar/sets.js";
import { OPCODE_COLUMN } from "../../core/scan/pass-protocol.js";
import { float32Text, literalText } from "./number-text.js";
import { digitCount, type TextBuffer } from "./text-buffer.js";

/** The most text that one word can become: a name of 256 characters with its suffix, or a mask with every bit set. */
const MOST_BYTES_PER_WORD = 1024;
const [SPACE, PERCENT, BANG] = [32, 37, 33];

export class InstructionWriter {
  private readonly spans: OperandSpans;

  constructor(
    private readonly code: InstructionTable,
    private readonly out: TextBuffer,
    readonly names: Map<number, string> | null,
  ) {
    this.spans = new OperandSpans(code);
  }

  /** One instruction, without a line end. */
  write(row: number, words: Uint32Array): void {
    const { out, spans } = this;
    const opcode = words[0] & 0xffff;
    const { count, kinds, starts } = spans.read(row, words);
    out.reserve(MOST_BYTES_PER_WORD);
    const name = opcodeName(opcode);
    if (name.charCodeAt(2) <= 57) {
      out.spaces(OPCODE_COLUMN);
      out.ascii(`OpUnknown(${opcode}, ${words.length})`);
      for (let at = 1; at < words.length; at++) this.word(words[at]);
      return;
    }
    this.result(this.code.ids[row]);
    out.ascii(name);
    // Once spirv-as has met a raw word, it no longer knows what the operands are, so the rest must be raw too.
    let raw = false;
    for (let at = 0; at < count; at++) {
      const kind = kinds[at];
      if (kind === "result") continue;
      out.reserve(MOST_BYTES_PER_WORD);
      if (kind === "id" || kind === "type") {
        out.byte(SPACE);
        this.id(words[starts[at]]);
      } else if (raw || !this.literal(row, at)) {
        raw = true;
        for (let word = starts[at]; word < starts[at + 1]; word++) this.word(words[word], true);
      }
    }
  }

  /** The text of an operand that is an enumerant, an opcode or an extended instruction; null or empty if it has none. */
  private nameOfOperand(row: number, operand: number): string | null {
    const { spans } = this;
    const [kind, value] = [spans.kinds[operand], spans.words[spans.starts[operand]]];
    if (kind === "extended") return this.extendedName(row, value);
    if (kind === "opcode") return opcodeName(value).replace(/^Op\d*/, "");
    return kind === "enum" ? spans.enumerantsOf(operand).join("|") : null;
  }

  private word(value: number, raw = false): void {
    const { out } = this;
    out.reserve(16);
    out.byte(SPACE);
    if (raw) out.byte(BANG);
    out.decimal(value);
  }

  private id(id: number): void {
    const name = this.names?.get(id);
    this.out.byte(PERCENT);
    if (name === undefined) this.out.decimal(id);
    else this.out.ascii(name);
  }

  private result(id: number): void {
    const { out } = this;
    const width = id === 0 ? 0 : 4 + (this.names?.get(id)?.length ?? digitCount(id));
    out.spaces(OPCODE_COLUMN - width);
    if (id === 0) return;
    this.id(id);
    out.ascii(" = ");
  }

  /** False, with nothing written, if only raw words can say it. */
  private literal(row: number, operand: number): boolean {
    const { code, spans } = this;
    const { words } = spans;
    const [start, end] = [spans.starts[operand], spans.starts[operand + 1]];
    switch (spans.kinds[operand]) {
      case "integer":
        this.word(words[start]);
        return true;
      case "constant":
        return this.token(literalText(code, literalTypeRow(code, row), words.subarray(start, end)));
      case "float":
        return this.token(float32Text(words[start]));
      case "string":
        return this.string(words.subarray(start, end));
      default:
        return this.token(this.nameOfOperand(row, operand));
    }
  }

  private token(text: string | null): boolean {
    if (!text) return false;
    this.out.byte(SPACE);
    this.out.ascii(text);
    return true;
  }

  /** spirv-as takes a number for any non-semantic instruction, and a name only with the operands of Khronos's grammar. */
  private extendedName(row: number, number: number): string | null {
    const setName = this.code.setName(row) ?? "";
    const set = setNamed(setName);
    const layout = set.layout(number);
    if (!setName.startsWith("NonSemantic.")) return layout?.name ?? null;
    const needed = layout?.operands.filter(({ quantifier }) => quantifier === "").length ?? 0;
    const isKhronos = set !== TRANSLATOR_SET && this.spans.words.length - FIRST_OPERAND >= needed;
    return layout && isKhronos ? layout.name : `${number}`;
  }

  private string(words: Uint32Array): boolean {
    // Its NUL can only be in its last word.
    const bytes = bytesOf(words);
    const length = bytes.indexOf(0, bytes.length - 4);
    return length >= 0 && this.out.quoted(bytes.subarray(0, length));
  }
}
