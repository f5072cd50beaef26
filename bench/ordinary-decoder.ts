// The baseline: a decoder as people write one today. An object for each instruction, eager strings, and a Map by id.
// It does only what the question needs: it checks nothing, streams nothing, and knows no containers.
import { opcodeTable } from "../src/core/grammar/opcode-table.js";

interface Instruction {
  opcode: number;
  id: number;
  operands: number[];
  text: string | null;
  /** The DebugLine and DebugScope in effect. */
  line: Instruction | null;
  scope: Instruction | null;
}

const STRING_STARTS = new Map([
  [5, 2],
  [7, 2],
  [11, 2],
]);
const decoder = new TextDecoder();
const opcodes = opcodeTable();

export class OrdinaryModule {
  readonly instructions: Instruction[] = [];
  private readonly byId = new Map<number, Instruction>();
  private readonly layers = new Map<number, string>();

  constructor(bytes: Uint8Array) {
    const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
    let graphSet = -1;
    let shaderSet = -1;
    let line: Instruction | null = null;
    let scope: Instruction | null = null;
    for (let at = 5; at < words.length; at += words[at] >>> 16) {
      const opcode = words[at] & 0xffff;
      const end = at + (words[at] >>> 16);
      const slot = opcodes[opcode] & 3;
      const stringStart = opcode <= 11 ? STRING_STARTS.get(opcode) : undefined;
      const operands = new Array<number>((stringStart ?? end - at) - 1);
      for (let i = 0; i < operands.length; i++) operands[i] = words[at + 1 + i];
      const text = stringStart
        ? decoder.decode(bytes.subarray(4 * (at + stringStart), bytes.indexOf(0, 4 * end - 4)))
        : null;
      const instruction: Instruction = { opcode, id: slot ? words[at + slot] : 0, operands, text, line, scope };
      this.instructions.push(instruction);
      if (slot) this.byId.set(instruction.id, instruction);

      if (opcode === 11 && text?.startsWith("NonSemantic.Graph")) graphSet = instruction.id;
      else if (opcode === 11 && text?.startsWith("NonSemantic.Shader")) shaderSet = instruction.id;
      else if (opcode >= 249 && opcode <= 255) line = scope = null;
      else if (opcode === 12 && operands[2] === shaderSet) {
        if (operands[3] === 103) line = instruction;
        else if (operands[3] === 23) scope = instruction;
      } else if (opcode === 12 && operands[2] === graphSet && operands[3] === 2) {
        for (let i = 6; i < operands.length; i++) this.layers.set(operands[i], this.operand(instruction, 5).text ?? "");
      }
    }
  }

  locate(id: number): {
    opcode: number;
    layer?: string;
    file?: string | null;
    line?: number;
    function?: string | null;
  } {
    const { opcode, line, scope } = this.byId.get(id) as Instruction;
    if (!line || !scope) return { opcode, layer: this.layers.get(id) };
    const file = this.operand(this.operand(line, 4), 4).text;
    return {
      opcode,
      file,
      line: this.operand(line, 5).operands[2],
      function: this.operand(this.operand(scope, 4), 4).text,
    };
  }

  lookup(id: number): string {
    const location = this.locate(id);
    return location.layer ?? `${location.file}:${location.line} ${location.function}`;
  }

  private operand({ operands }: Instruction, position: number): Instruction {
    return this.byId.get(operands[position]) as Instruction;
  }
}
