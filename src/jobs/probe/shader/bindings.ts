// Where the buffer for a probed file's counts is bound.
import { SpirvError } from "../../../core/base/errors.js";
import { Decorated } from "../../../core/code/decorations.js";
import { Op } from "../../../core/grammar/op.generated.js";
import type { SpirvModule } from "../../../model/module.js";

export type Binding = readonly [set: number, binding: number];

function usedBy(module: SpirvModule): { set: number; binding: number; isOpenEnded: boolean; offset: number }[] {
  const { code } = module.resolver;
  return code.rowsWith(Op.Variable, Op.UntypedVariableKHR).flatMap((row) => {
    const [set, binding] = [Decorated.DescriptorSet, Decorated.Binding].map((each) =>
      code.decorations.value(code.ids[row], each),
    );
    const isOpenEnded = code.opcode(code.operandRow(code.typeRow(row), 3)) === Op.TypeRuntimeArray;
    return binding === null ? [] : { set: set ?? 0, binding, isOpenEnded, offset: module.offset + code.offsetOf(row) };
  });
}

/**
 * One that is free in all of some modules: by default, the binding after their last.
 * Only a set's last binding may be an array of no fixed length, so that takes a new set.
 */
export function chooseBinding(modules: SpirvModule[], wanted?: Binding): Binding {
  const used = modules.flatMap(usedBy).sort((a, b) => a.set - b.set || a.binding - b.binding);
  const last = used.at(-1);
  const isFull = used.some(({ set, isOpenEnded }) => isOpenEnded && set === last?.set);
  const free: Binding = !last ? [0, 0] : isFull ? [last.set + 1, 0] : [last.set, last.binding + 1];
  const taken = used.find(({ set, binding }) => set === wanted?.[0] && binding === wanted[1]);
  if (!taken) return wanted ?? free;
  throw new SpirvError(
    "cannot-probe",
    `binding ${wanted?.join(":")} is in use, and ${free.join(":")} is free`,
    taken.offset,
  );
}
