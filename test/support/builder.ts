import { memoized } from "../../src/core/base/collections.js";
import { opcodeName } from "../../src/core/grammar/names.js";
import { opcodeTable } from "../../src/core/grammar/opcode-table.js";
import { setNamed } from "../../src/core/grammar/sets.js";

export type Operand = number | string | Uint8Array;

const OPCODES = new Map(Array.from({ length: 7000 }, (_, opcode) => [opcodeName(opcode), opcode]));

/** Appends instructions by name. A string or bytes become a literal string. */
export class ModuleBuilder {
  private words = new Uint32Array(1024);
  private length = 5;
  private nextId = 1;

  id(): number {
    return this.nextId++;
  }

  get offset(): number {
    return 4 * this.length;
  }

  op(name: string, ...operands: (Operand | number[])[]): this {
    const opcode = OPCODES.get(name);
    if (opcode === undefined) throw new Error(`no opcode is named ${name}`);
    const flat = [].concat(...operands);
    const most = flat.reduce((total: number, each) => total + (typeof each === "number" ? 1 : each.length + 1), 1);
    if (this.words.length < this.length + most) {
      const grown = new Uint32Array(2 * this.length + most);
      grown.set(this.words);
      this.words = grown;
    }
    const start = this.length++;
    for (const operand of flat) {
      if (typeof operand === "number") this.words[this.length++] = operand;
      else {
        const bytes = typeof operand === "string" ? Buffer.from(operand) : operand;
        new Uint8Array(this.words.buffer).set(bytes, 4 * this.length);
        this.length += (bytes.length >> 2) + 1;
      }
    }
    this.words[start] = ((this.length - start) << 16) | opcode;
    return this;
  }

  /** An instruction that has a result, whose fresh id is returned. `type` is 0 where it has no result type. */
  def(name: string, type: number, ...operands: (Operand | number[])[]): number {
    const id = this.id();
    this.op(name, type ? [type, id] : [id], ...operands);
    return id;
  }

  build({ bound = this.nextId, version = 0x10600 } = {}): Uint8Array {
    this.words.set([0x07230203, version, 0, bound, 0]);
    return new Uint8Array(this.words.slice(0, this.length).buffer);
  }
}

export interface Assembled {
  bytes: Uint8Array;
  /** By name, without the `%`. */
  ids: Record<string, number>;
  /** The byte offset of each named id's instruction. */
  offsets: Record<string, number>;
}

const numbersIn = memoized(
  (importName: string) =>
    new Map(Array.from({ length: 256 }, (_, at) => [setNamed(importName).layout(255 - at)?.name, 255 - at])),
);

function extendedNumber(importName: string, name: string): number {
  const number = numbersIn(importName).get(name);
  if (number === undefined) throw new Error(`${importName} has no ${name}`);
  return number;
}

/**
 * Assembles a small dialect of spirv-as text, an instruction to a line. Enumerants are numbers; `%7` keeps its number;
 * `#7` is the id of a uint constant and `$"text"` that of a string, declared where the lines CONSTANTS and STRINGS stand;
 * and `%x = DebugSource …` is short for an OpExtInst of type `%void` from the set `%dbg`.
 */
export function assemble(text: string, header: { bound?: number; version?: number } = {}): Assembled {
  const tokenize = (line: string): string[] => line.match(/\$?"(?:[^"\\]|\\.)*"|\S+/g) ?? [];
  const written = text
    .split("\n")
    .map(tokenize)
    .filter((tokens) => tokens.length > 0);
  const distinct = new Set<string>();
  for (const tokens of written) for (const token of tokens) distinct.add(token);
  const shorthands = [...distinct].filter((token) => /^[#$]/.test(token));
  const lines = written.flatMap((tokens) => {
    if (tokens[0] === "STRINGS")
      return shorthands.filter((each) => each[0] === "$").map((each) => [each, "=", "OpString", each.slice(1)]);
    if (tokens[0] === "CONSTANTS")
      return shorthands
        .filter((each) => each[0] === "#")
        .map((each) => [each, "=", "OpConstant", "%uint", each.slice(1)]);
    return [tokens];
  });

  const ids: Record<string, number> = Object.create(null);
  const offsets: Record<string, number> = {};
  const imports: Record<string, string> = {};
  const fixed = new Set([...distinct].filter((token) => /^%\d+$/.test(token)).map((token) => Number(token.slice(1))));
  const builder = new ModuleBuilder();
  const idOf = (token: string): number => {
    const name = token.replace(/^%/, "");
    if (/^\d+$/.test(name)) ids[name] = Number(name);
    while (ids[name] === undefined) {
      const id = builder.id();
      if (!fixed.has(id)) ids[name] = id;
    }
    return ids[name];
  };
  const operand = (token: string): Operand =>
    token[0] === '"' ? JSON.parse(token) : /^[%#$]/.test(token) ? idOf(token) : Number(token);

  for (const line of lines) {
    const result = line[1] === "=" ? line[0] : undefined;
    let [name, ...tokens] = result ? line.slice(2) : line;
    if (name.startsWith("Debug")) [name, tokens] = ["OpExtInst", ["%void", "%dbg", name, ...tokens]];
    if (name.startsWith("OpExtInst") && /^[a-z]/i.test(tokens[2] ?? ""))
      tokens[2] = String(extendedNumber(imports[tokens[1]], tokens[2]));
    if (name === "OpExtInstImport" && result) imports[result] ??= JSON.parse(tokens[0]);
    const operands = tokens.map(operand);
    const slot = opcodeTable()[OPCODES.get(name) ?? 0] & 3;
    if (slot) operands.splice(slot - 1, 0, idOf(result ?? `%_${builder.offset}`));
    if (result) offsets[result.replace(/^%/, "")] = builder.offset;
    builder.op(name, ...operands);
  }
  const bound = Object.values(ids).reduce((highest, id) => Math.max(highest, id), 0) + 1;
  return { bytes: builder.build({ bound: Math.min(bound, 2 ** 32 - 1), ...header }), ids, offsets };
}

export function bigEndian(bytes: Uint8Array): Uint8Array {
  return new Uint8Array(Buffer.from(bytes).swap32());
}

/** A module's instructions, found by walking word counts and nothing else. */
export function instructionsOf(bytes: Uint8Array): { offset: number; opcode: number; words: number[] }[] {
  const words = new Uint32Array(Uint8Array.from(bytes).buffer);
  const found = [];
  for (let at = 5; at < words.length; at += words[at] >>> 16) {
    found.push({ offset: 4 * at, opcode: words[at] & 0xffff, words: [...words.subarray(at, at + (words[at] >>> 16))] });
  }
  return found;
}

/** The module with only the instructions that `keep` allows. */
export function keeping(
  bytes: Uint8Array,
  keep: (instruction: ReturnType<typeof instructionsOf>[number]) => boolean,
): Uint8Array {
  const kept = instructionsOf(bytes)
    .filter(keep)
    .map(({ offset, words }) => bytes.subarray(offset, offset + 4 * words.length));
  return new Uint8Array(Buffer.concat([bytes.subarray(0, 20), ...kept]));
}
