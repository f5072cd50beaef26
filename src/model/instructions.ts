import { addTo, cached } from "../core/base/collections.js";
import { type Block, findBlocks } from "../core/code/blocks.js";
import { OperandSpans } from "../core/code/operand-spans.js";
import { decodeOperands, type Operand } from "../core/code/operands.js";
import type { Body } from "../core/code/table.js";
import { Op } from "../core/grammar/op.generated.js";
import { Instruction } from "./instruction.js";
import type { SpirvModule } from "./module.js";

/** A function of the module. `start` and `end` are its rows, for `between`. */
export interface CodeFunction extends Body {
  /** Its DebugFunction's name or else its OpName, as the producer wrote it. */
  readonly name: string | null;
  /** Its OpFunctionParameters. */
  readonly parameters: readonly Instruction[];
  /** In module order, the entry block first. None for a function that is only declared. */
  readonly blocks: readonly Block[];
}

/** An OpEntryPoint or OpGraphEntryPointARM. */
export interface EntryPoint {
  /** What the application asks for it by. */
  readonly name: string;
  /** "Fragment", "GLCompute" and so on; null for a graph, and for a model that the grammar lacks. */
  readonly executionModel: string | null;
  /** The id of its function or graph. */
  readonly id: number;
  /** The ids of its interface variables. */
  readonly variables: readonly number[];
  /** Its OpExecutionMode and OpExecutionModeId instructions. */
  readonly modes: readonly Instruction[];
}

/** A decoration of an id, or of one of its members. */
export interface Decoration {
  /** "Binding"; null if the grammar lacks it. */
  readonly name: string | null;
  /** Its number in the grammar. */
  readonly number: number;
  /** The struct member that it is for; null if it is for the id itself. */
  readonly member: number | null;
  /** Its parameters. */
  readonly operands: readonly Operand[];
}

/** A module's instructions as objects, each made when it is asked for. Get one with `instructionsOf`. */
export class Instructions implements Iterable<Instruction> {
  readonly #module: SpirvModule;
  readonly #spans: OperandSpans;
  #functions?: Map<Body, CodeFunction>;
  #entryPoints?: EntryPoint[];
  #users?: Map<number, number[]>;

  /** @internal */
  constructor(module: SpirvModule) {
    this.#module = module;
    this.#spans = new OperandSpans(module.code);
  }

  /** How many there are. */
  get length(): number {
    return this.#module.code.count;
  }

  /** All of them, in module order. */
  [Symbol.iterator](): IterableIterator<Instruction> {
    return this.between({ start: 0, end: this.length });
  }

  /** Those of a function, graph or block, or of any range of rows. */
  *between({ start, end }: Pick<Body, "start" | "end">): IterableIterator<Instruction> {
    for (let row = Math.max(start, 0); row < Math.min(end, this.length); row++) yield this.#view(row);
  }

  /** The one at a position, from 0. */
  byRow(row: number): Instruction | undefined {
    return this.#module.code.ids[row] === undefined ? undefined : this.#view(row);
  }

  /** The one that defines an id. */
  byId(id: number): Instruction | undefined {
    return this.byRow(this.#module.code.rowOf(id));
  }

  /** The one that covers a byte of the module. */
  byOffset(offset: number): Instruction | undefined {
    return this.byRow(this.#module.code.rowAt(offset));
  }

  /** The functions, in module order. Graphs are in `module.code.bodies` and `module.graphs`. */
  get functions(): CodeFunction[] {
    return this.#module.code.bodies.flatMap((body) => this.functionAt(body.start) ?? []);
  }

  /** The function that holds a row. */
  functionAt(row: number): CodeFunction | undefined {
    const { code } = this.#module;
    const body = code.bodyAt(row);
    if (body?.kind !== "function") return undefined;
    this.#functions ??= new Map();
    return cached(this.#functions, body, () => {
      const blocks = findBlocks(code, body);
      const head = [...this.between({ start: body.start, end: blocks[0]?.start ?? body.end })];
      const parameters = head.filter(({ opcode }) => opcode === Op.FunctionParameter);
      return {
        ...body,
        name: this.#module.resolver.shader.scopes.unscopedFunction(body.start, null),
        parameters,
        blocks,
      };
    });
  }

  /** Of shaders, kernels and graphs, in module order. */
  get entryPoints(): readonly EntryPoint[] {
    if (this.#entryPoints) return this.#entryPoints;
    const { code } = this.#module;
    const modes = new Map<number, Instruction[]>();
    for (const row of code.rowsWith(Op.ExecutionMode, Op.ExecutionModeId))
      addTo(modes, code.word(row, 1), this.#view(row));
    this.#entryPoints = code.rowsWith(Op.EntryPoint, Op.GraphEntryPointARM).map((row) => {
      const { operands } = this.#view(row);
      const [id = 0, ...variables] = operands.flatMap((operand) => (operand.kind === "id" ? operand.value : []));
      return {
        name: operands.find((operand) => operand.kind === "string")?.value ?? "",
        executionModel: operands.find((operand) => operand.kind === "enum")?.enumerants[0] ?? null,
        id,
        variables,
        modes: modes.get(id) ?? [],
      };
    });
    return this.#entryPoints;
  }

  /** The decorations of an id and of its members, with those that it has through a group. */
  decorationsOf(id: number): Decoration[] {
    const { code } = this.#module.resolver;
    return code.decorations.of(id).map(({ row, word, member }) => {
      const [which, ...operands] = decodeOperands(code, row, this.#spans.read(row)).filter((each) => each.word >= word);
      const name = which.kind === "enum" ? (which.enumerants[0] ?? null) : null;
      return { name, number: code.word(row, word), member, operands };
    });
  }

  /** A struct member's OpMemberName. */
  memberName(struct: number, member: number): string | null {
    return this.#module.resolver.code.decorations.memberName(struct, member);
  }

  /** The instructions that refer to an id, as an operand or as their type, in module order. The first call indexes all. */
  usesOf(id: number): Instruction[] {
    this.#users ??= this.#indexUses();
    return (this.#users.get(id) ?? []).map((row) => this.#view(row));
  }

  #indexUses(): Map<number, number[]> {
    const { code } = this.#module;
    const users = new Map<number, number[]>();
    for (let row = 0; row < code.count; row++) {
      const { count, kinds, starts, words } = this.#spans.read(row, code.allWords(row) ?? undefined);
      for (let at = 0; at < count; at++) {
        const id = words[starts[at]];
        if ((kinds[at] === "id" || kinds[at] === "type") && users.get(id)?.at(-1) !== row) addTo(users, id, row);
      }
    }
    return users;
  }

  #view(row: number): Instruction {
    return new Instruction(this.#module, this.#spans, row);
  }
}

/** A module's instruction layer. Every call gives the same one, so its indexes are built once. */
export function instructionsOf(module: SpirvModule): Instructions {
  module.resolver.instructions ??= new Instructions(module);
  return module.resolver.instructions as Instructions;
}
