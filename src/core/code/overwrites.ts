// Whether memory still holds what a load read from it, so that its name can stand for the value.
import { Op } from "../grammar/op.generated.js";
import { accessKind, blockType, isPointerType, type Origins, touchedRows } from "./accesses.js";
import { Decorated } from "./decorations.js";
import type { IndexedCode } from "./indexed-code.js";

const enum Storage {
  UniformConstant = 0,
  Input = 1,
  Uniform = 2,
  Function = 7,
  Generic = 8,
  PushConstant = 9,
}

const MOST_ROWS = 1024;
/** These run other code, or let other invocations' writes be seen. */
const RUNS_OTHER_CODE = /Call|Barrier|Trace/;

/** Whether the memory that `load` read may have changed by `use`. True wherever a short search cannot rule it out. */
export function mayBeOverwritten(code: IndexedCode, origins: Origins, load: number, use: number): boolean {
  const storageOf = (pointer: number): Storage => code.word(code.typeRow(pointer), 2);
  const source = code.operandRow(load, 3);
  const storage = storageOf(source);
  const homes = origins.of(source);
  const isWritable = (home: number): boolean =>
    home < 0 || code.decorations.value(code.ids[blockType(code, home)], Decorated.BufferBlock) !== null;
  if ([Storage.UniformConstant, Storage.Input, Storage.PushConstant].includes(storage)) return false;
  if (storage === Storage.Uniform && !homes.some(isWritable)) return false;

  const overlaps = (pointer: number, isLoose = false): boolean => {
    if (!isPointerType(code, code.typeRow(pointer))) return false;
    const others = origins.of(pointer);
    if (!isLoose && !homes.includes(-1) && !others.includes(-1)) return others.some((other) => homes.includes(other));
    return storage === Storage.Generic || [storage, Storage.Generic].includes(storageOf(pointer));
  };
  // LLVM, which gives every load an alignment, lets one local hold the address of another.
  const mayEscape = code.length(load) > 4;
  let end = use;
  for (let row = load + 1; row < end; row++) {
    if (row - load > MOST_ROWS) return true;
    if (code.isDebug(row)) continue;
    const opcode = code.opcode(row);
    // Beyond the load's block, a loop can run any later code before the use.
    if (opcode === Op.Label) end = code.bodyAt(row)?.end ?? end;
    if (storage !== Storage.Function && RUNS_OTHER_CODE.test(code.opName(row))) return true;
    const [touched] = touchedRows(code, row);
    if (touched !== undefined && /write|update/.test(accessKind(code, row)) && overlaps(touched)) return true;
    const takesPointers = opcode === Op.FunctionCall || opcode === Op.ExtInst;
    if (
      takesPointers &&
      code.words(row, opcode === Op.ExtInst ? 5 : 4).some((id) => overlaps(code.rowOf(id), mayEscape))
    )
      return true;
  }
  return false;
}
