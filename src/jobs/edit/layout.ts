// Where an instruction may go: the sections of a module, and the places in a block.
import type { InstructionTable } from "../../core/code/table.js";
import { Op } from "../../core/grammar/op.generated.js";

/** The parts of a module, in order. */
export const enum Section {
  Capabilities,
  Extensions,
  Imports,
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Strings,
  Names,
  Processes,
  Annotations,
  Types,
  Code,
}

const OPCODES: readonly (readonly Op[])[] = [
  [Op.Capability, Op.ConditionalCapabilityINTEL],
  [Op.Extension, Op.ConditionalExtensionINTEL],
  [Op.ExtInstImport],
  [Op.MemoryModel, Op.SamplerImageAddressingModeNV],
  [Op.EntryPoint, Op.ConditionalEntryPointINTEL],
  [Op.ExecutionMode, Op.ExecutionModeId],
  [Op.String, Op.Source, Op.SourceContinued, Op.SourceExtension],
  [Op.Name, Op.MemberName],
  [Op.ModuleProcessed],
  [
    ...[Op.Decorate, Op.DecorateId, Op.DecorateString, Op.DecorationGroup, Op.GroupDecorate],
    ...[Op.MemberDecorate, Op.MemberDecorateIdEXT, Op.MemberDecorateString, Op.GroupMemberDecorate],
  ],
  [],
  [Op.Function, Op.GraphEntryPointARM, Op.GraphARM],
];
const SECTIONS = new Map(OPCODES.flatMap((opcodes, section) => opcodes.map((opcode) => [opcode, section] as const)));

/** Of an instruction outside any function or graph. */
export const sectionOf = (opcode: number): Section => SECTIONS.get(opcode) ?? Section.Types;

/** The first row after a section. */
export function endOf(code: Pick<InstructionTable, "count" | "opcode">, section: Section): number {
  if (section === Section.Code) return code.count;
  let row = 0;
  while (row < code.count && sectionOf(code.opcode(row)) <= section) row++;
  // An OpLine just before a function is that function's.
  while (section === Section.Types && row > 0 && code.opcode(row - 1) === Op.Line) row--;
  return row;
}

/** What must come before a block's or a graph's other instructions. */
const LEADING: readonly number[] = [
  ...[Op.Function, Op.FunctionParameter, Op.Label, Op.Phi, Op.Variable, Op.UntypedVariableKHR],
  ...[Op.GraphARM, Op.GraphInputARM],
];
const MERGES: readonly number[] = [Op.SelectionMerge, Op.LoopMerge, Op.LoopControlINTEL];

/** The row nearest to `row` that code may go in front of: after phis and variables, and before a merge or a graph's outputs. */
export function placeForCode(code: InstructionTable, row: number): number {
  let place = row;
  for (let at = row; at < code.count && (LEADING.includes(code.opcode(at)) || code.isDebug(at)); at++)
    if (!code.isDebug(at)) place = at + 1;
  const isClosing = (at: number): boolean =>
    MERGES.includes(code.opcode(at)) || code.opcode(at) === Op.GraphSetOutputARM;
  for (let at = place - 1; at >= 0 && (isClosing(at) || code.isDebug(at)); at--) if (isClosing(at)) place = at;
  return place;
}

/** The row after the label of the block that holds `row` or, for a variable, of its function's first block. */
export function placeAfterLabel(code: InstructionTable, row: number, inFirstBlock: boolean): number {
  const { start, end } = code.bodyAt(row) ?? { start: 0, end: 0 };
  let label = inFirstBlock ? start : row;
  while (label >= start && label < end && code.opcode(label) !== Op.Label) label += inFirstBlock ? 1 : -1;
  if (code.opcode(label) !== Op.Label) throw new RangeError(`row ${row} is in no block`);
  return label + 1;
}
