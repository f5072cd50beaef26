import { RESULT_SLOTS } from "./core.generated.js";
import { Op } from "./op.generated.js";
import { Tag } from "./tags.js";

/** The long ones are weights. */
export const COMPOSITE_CONSTANTS: readonly Op[] = [
  Op.ConstantComposite,
  Op.SpecConstantComposite,
  Op.ConstantCompositeContinuedINTEL,
  Op.SpecConstantCompositeContinuedINTEL,
  Op.ConstantDataKHR,
  Op.SpecConstantDataKHR,
];

const taggedOpcodes = (): (readonly [Tag, ...Op[]])[] => [
  [Tag.String, Op.String],
  [
    Tag.Terminator,
    Op.Branch,
    Op.BranchConditional,
    Op.Switch,
    Op.Kill,
    Op.Return,
    Op.ReturnValue,
    Op.Unreachable,
    Op.TerminateInvocation,
    Op.IgnoreIntersectionKHR,
    Op.TerminateRayKHR,
    Op.EmitMeshTasksEXT,
    Op.AbortKHR,
  ],
  [Tag.Line, Op.Line],
  [Tag.NoLine, Op.NoLine],
  [Tag.Source, Op.Source],
  [Tag.SourceContinued, Op.SourceContinued],
  [Tag.Note, Op.MemberName, Op.SourceExtension, Op.ModuleProcessed],
  [Tag.Extension, Op.Extension],
  [Tag.GraphEntryPoint, Op.GraphEntryPointARM],
  [Tag.Decorate, Op.Decorate],
  [
    Tag.Annotation,
    Op.DecorateId,
    Op.DecorateString,
    Op.MemberDecorate,
    Op.MemberDecorateString,
    Op.MemberDecorateIdEXT,
    Op.GroupDecorate,
    Op.GroupMemberDecorate,
  ],
  [Tag.SpecConstant, Op.SpecConstant],
  [Tag.Label, Op.Label],
  [Tag.Variable, Op.Variable, Op.UntypedVariableKHR, Op.FunctionParameter],
  [Tag.ExtInst, Op.ExtInst, Op.ExtInstWithForwardRefsKHR],
  [Tag.Constant, Op.Constant],
  [Tag.Composite, ...COMPOSITE_CONSTANTS],
  [Tag.Name, Op.Name],
  [Tag.Import, Op.ExtInstImport],
  [Tag.Function, Op.Function],
  [Tag.Graph, Op.GraphARM],
  [Tag.FunctionEnd, Op.FunctionEnd],
  [Tag.GraphEnd, Op.GraphEndARM],
];

let table: Uint8Array | undefined;

const RESULT_BITS = 2;

export const tagOfOpcode = (opcode: number): number => opcodeTable()[opcode] >> RESULT_BITS;

/** Such an instruction has its type in word 1, and so its result in word 2. */
export const hasResultType = (opcode: number): boolean => opcodeTable()[opcode] % (1 << RESULT_BITS) === 2;

/** For each of the 65,536 opcodes, `tag << 2 | the word that holds its result id`. */
export function opcodeTable(): Uint8Array {
  if (table) return table;
  table = new Uint8Array(65536);
  for (let at = 0, end = 0; at < RESULT_SLOTS.length; at += 3) {
    const start = end + RESULT_SLOTS[at];
    end = start + RESULT_SLOTS[at + 1];
    table.fill(RESULT_SLOTS[at + 2], start, end);
  }
  for (const entry of taggedOpcodes()) {
    for (let at = 1; at < entry.length; at++) table[entry[at]] |= entry[0] << RESULT_BITS;
  }
  return table;
}
