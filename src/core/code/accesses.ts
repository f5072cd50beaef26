// Follows a pointer or an image back to where it came from. Naming the way is the shader maps' job.
import { addTo } from "../base/collections.js";
import { Op } from "../grammar/op.generated.js";
import type { InstructionTable } from "./table.js";

/** One step from a root towards what is touched. */
export type Step =
  /** Into a composite, by the id of an index or by a literal. */
  | { kind: "index"; id: number }
  | { kind: "literal"; index: number }
  /** Along the array that a pointer points into. */
  | { kind: "element"; id: number }
  /** Out through a pointer that was loaded from memory. */
  | { kind: "follow" }
  /** What comes next is of this type, whatever came before. */
  | { kind: "cast"; type: number };

export interface Trail {
  /** The row where it starts: a variable, a parameter, or a value that cannot be followed further. */
  root: number;
  steps: Step[];
}

/** What an instruction does with what it touches. An "update" is an atomic that both reads and writes. */
export type AccessKind = "read" | "write" | "update" | "pointer" | "declaration";

const LONGEST_TRAIL = 64;
const BIAS_WORD = 8;

const opcodes = (first: number, last: number): number[] =>
  Array.from({ length: last - first + 1 }, (_, at) => first + at);
let touchedWords: Map<number, number> | undefined;

/** For each opcode that touches memory or an image, the word that says which; 2 is its own result. */
function listTouchedWords(): Map<number, number> {
  const first = [
    ...[Op.Store, Op.CopyMemory, Op.CopyMemorySized, Op.ImageWrite, Op.AtomicStore, Op.AtomicFlagClear],
    ...[Op.TensorWriteARM, Op.CooperativeMatrixStoreKHR, Op.CooperativeMatrixStoreNV, Op.CooperativeVectorStoreNV],
    ...[Op.CooperativeMatrixStoreTensorNV, Op.TraceRayKHR, Op.TraceNV, Op.TraceRayMotionNV],
    ...[Op.SubgroupBlockWriteINTEL, Op.SubgroupImageBlockWriteINTEL, Op.PredicatedStoreINTEL],
    ...[Op.CooperativeVectorOuterProductAccumulateNV, Op.CooperativeVectorReduceSumAccumulateNV],
  ];
  const second = [
    ...[Op.Variable, Op.UntypedVariableKHR, Op.RayQueryInitializeKHR, Op.ImageTexelPointer],
    ...[Op.BufferPointerEXT, Op.UntypedImageTexelPointerEXT],
    ...[Op.AccessChain, Op.InBoundsAccessChain, Op.PtrAccessChain, Op.InBoundsPtrAccessChain],
    ...opcodes(Op.UntypedAccessChainKHR, Op.UntypedInBoundsAccessChainKHR),
    ...opcodes(Op.UntypedPtrAccessChainKHR, Op.UntypedInBoundsPtrAccessChainKHR),
  ];
  const third = [
    ...[Op.Load, Op.ArrayLength, Op.AtomicLoad, Op.AtomicFlagTestAndSet, Op.AtomicFAddEXT, Op.ImageSparseRead],
    ...[Op.AtomicFMinEXT, Op.AtomicFMaxEXT, Op.TensorReadARM, Op.TensorQuerySizeARM, Op.ImageSampleFootprintNV],
    ...[Op.CooperativeMatrixLoadKHR, Op.CooperativeMatrixLoadNV, Op.CooperativeVectorLoadNV, Op.FragmentFetchAMD],
    ...[Op.CooperativeMatrixLoadTensorNV, Op.SubgroupBlockReadINTEL, Op.SubgroupImageBlockReadINTEL],
    ...[Op.PredicatedLoadINTEL, Op.FragmentMaskFetchAMD],
    ...opcodes(Op.AtomicExchange, Op.AtomicXor),
    ...opcodes(Op.ImageSampleImplicitLod, Op.ImageRead),
    ...opcodes(Op.ImageQueryFormat, Op.ImageQuerySamples),
    ...opcodes(Op.ImageSparseSampleImplicitLod, Op.ImageSparseDrefGather),
  ];
  const fourth = [Op.UntypedArrayLengthKHR];
  const fifth = [Op.CooperativeVectorMatrixMulNV, Op.CooperativeVectorMatrixMulAddNV];
  return new Map(
    [first, second, third, fourth, fifth].flatMap((list, at) => list.map((opcode) => [opcode, at + 1] as const)),
  );
}

export function isVariable(code: InstructionTable, row: number): boolean {
  return code.opcode(row) === Op.Variable || code.opcode(row) === Op.UntypedVariableKHR;
}

export function isPointerType(code: InstructionTable, type: number): boolean {
  return code.opcode(type) === Op.TypePointer || code.opcode(type) === Op.TypeUntypedPointerKHR;
}

/** The type that a pointer points to or, for any other value, its own. */
export function contentType(code: InstructionTable, row: number): number {
  if (code.opcode(row) === Op.UntypedVariableKHR) return code.operandRow(row, 4);
  const type = code.typeRow(row);
  return code.opcode(type) === Op.TypePointer ? code.operandRow(type, 3) : type;
}

/** The type of a variable's content, behind any arrays. */
export function blockType(code: InstructionTable, variable: number): number {
  let type = contentType(code, variable);
  for (let depth = 0; depth < 8 && [Op.TypeArray, Op.TypeRuntimeArray].includes(code.opcode(type)); depth++)
    type = code.operandRow(type, 2);
  return type;
}

/** For an instruction that touches something: what it does to the first of its `touchedRows`. */
export function accessKind(code: InstructionTable, row: number): AccessKind {
  const op = code.opName(row);
  if (/Variable/.test(op)) return "declaration";
  if (/AccessChain|Pointer/.test(op)) return "pointer";
  if (/Store|Write|CopyMemory|Clear/.test(op)) return "write";
  return /Atomic(?!Load)|Accumulate/.test(op) ? "update" : "read";
}

/** The pointers and images that an instruction touches, the main one first. None for most instructions. */
export function touchedRows(code: InstructionTable, row: number): number[] {
  touchedWords ??= listTouchedWords();
  const opcode = code.opcode(row);
  const word = touchedWords.get(opcode);
  if (word === undefined) return [];
  const main = code.operandRow(row, word);
  if (opcode === Op.CopyMemory || opcode === Op.CopyMemorySized) return [main, code.operandRow(row, 2)];
  if (opcode === Op.CooperativeVectorMatrixMulAddNV) return [main, code.operandRow(row, BIAS_WORD)];
  return code.opcode(main) === Op.SampledImage ? [main, code.operandRow(main, 4)] : [main];
}

/** The row that `row` is derived from, with the steps between them; null if it is derived from none. */
function derivation(code: InstructionTable, row: number): Trail | null {
  const from = (word: number, steps: Step[] = []): Trail => ({ root: code.operandRow(row, word), steps });
  const chain = (word: number, hasElement: boolean): Step[] => {
    const steps: Step[] = [];
    for (let at = word, end = Math.min(code.length(row), word + LONGEST_TRAIL); at < end; at++)
      steps.push({ kind: hasElement && at === word ? "element" : "index", id: code.word(row, at) });
    return steps;
  };
  const opcode = code.opcode(row);
  switch (opcode) {
    case Op.AccessChain:
    case Op.InBoundsAccessChain:
      return from(3, chain(4, false));
    case Op.PtrAccessChain:
    case Op.InBoundsPtrAccessChain:
      return from(3, chain(4, true));
    case Op.UntypedAccessChainKHR:
    case Op.UntypedInBoundsAccessChainKHR:
    case Op.UntypedPtrAccessChainKHR:
    case Op.UntypedInBoundsPtrAccessChainKHR:
      return from(4, [
        { kind: "cast", type: code.operandRow(row, 3) },
        ...chain(5, opcode >= Op.UntypedPtrAccessChainKHR),
      ]);
    case Op.CompositeExtract:
      return from(3, [
        ...Array.from(code.words(row, 4).subarray(0, LONGEST_TRAIL), (index): Step => ({ kind: "literal", index })),
        ...followed(code, row),
      ]);
    case Op.Load:
      return from(3, followed(code, row));
    case Op.Bitcast:
    case Op.ConvertUToPtr: {
      const fromAddress = !isPointerType(code, code.typeRow(code.operandRow(row, 3)));
      return from(3, [...(fromAddress ? followed(code, row) : []), { kind: "cast", type: contentType(code, row) }]);
    }
    // A descriptor heap holds the buffer itself, and not a pointer that could have changed.
    case Op.BufferPointerEXT:
      return from(3, [{ kind: "cast", type: contentType(code, row) }]);
    case Op.UntypedImageTexelPointerEXT:
      return from(4);
    case Op.CopyObject:
    case Op.CopyLogical:
    case Op.PtrCastToGeneric:
    case Op.GenericCastToPtr:
    case Op.ImageTexelPointer:
    case Op.SampledImage:
    case Op.Image:
      return from(3);
    default:
      return null;
  }
}

function followed(code: InstructionTable, row: number): Step[] {
  return isPointerType(code, code.typeRow(row)) ? [{ kind: "follow" }] : [];
}

/** `stopsAt` ends the trail early, at a value that has a name of its own. */
export function trailOf(code: InstructionTable, row: number, stopsAt?: (row: number) => boolean): Trail {
  const trail: Trail = { root: row, steps: [] };
  for (let hops = 0; hops < LONGEST_TRAIL && trail.steps.length < LONGEST_TRAIL && !stopsAt?.(trail.root); hops++) {
    const earlier = derivation(code, trail.root);
    if (!earlier || earlier.root < 0) break;
    trail.root = earlier.root;
    trail.steps.unshift(...earlier.steps);
  }
  return trail;
}

/** Which variables a pointer or an image can be in, across calls. */
export class Origins {
  private argumentsOf?: Map<number, number[]>;
  private readonly byRoot = new Map<number, number[]>();

  constructor(private readonly code: InstructionTable) {}

  /** Their rows, with -1 for memory that is in no known variable, such as a buffer reference's. */
  of(row: number): number[] {
    const root = this.rootOf(row);
    if (root < 0 || isVariable(this.code, root)) return [root];
    let origins = this.byRoot.get(root);
    if (origins) return origins;
    const reached = new Set([root]);
    origins = [];
    for (const each of reached) {
      const sources = each < 0 || isVariable(this.code, each) ? [] : this.sourcesOf(each);
      if (sources.length === 0) origins.push(isVariable(this.code, each) ? each : -1);
      for (const source of sources) reached.add(this.rootOf(source));
    }
    this.byRoot.set(root, origins);
    return origins;
  }

  private rootOf(row: number): number {
    const { root, steps } = trailOf(this.code, row);
    return steps.some(({ kind }) => kind === "follow") ? -1 : root;
  }

  private sourcesOf(row: number): number[] {
    const { code } = this;
    if (code.opcode(row) === Op.Select) return [code.operandRow(row, 4), code.operandRow(row, 5)];
    if (code.opcode(row) === Op.Phi)
      return Array.from(code.words(row, 3), (id) => code.rowOf(id)).filter((_, at) => at % 2 === 0);
    this.argumentsOf ??= this.listArguments();
    return this.argumentsOf.get(row) ?? [];
  }

  /** For each parameter, what the calls pass for it. */
  private listArguments(): Map<number, number[]> {
    const { code } = this;
    const parameters = new Map<number, number[]>();
    for (const row of code.rowsWith(Op.FunctionParameter)) addTo(parameters, code.bodyAt(row)?.id ?? 0, row);
    const passed = new Map<number, number[]>();
    for (const call of code.rowsWith(Op.FunctionCall)) {
      const callee = parameters.get(code.word(call, 3)) ?? [];
      for (const [at, id] of code.words(call, 4).subarray(0, callee.length).entries())
        addTo(passed, callee[at], code.rowOf(id));
    }
    return passed;
  }
}
