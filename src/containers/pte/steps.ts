// What an ExecuTorch program runs, in order: its CPU operators, and the delegates between them.
import { isSpirvError } from "../../base/errors.js";
import type { Parse } from "../../io/reader.js";
import { type FlatBuffer, type Table, unlessDamaged } from "../flatbuffer.js";
import type { Step } from "../found.js";
import { ProgramSlot } from "./inline.js";

const [PLAN_NAME, PLAN_CHAINS, PLAN_OPERATORS] = [0, 5, 6];
const CHAIN_INSTRUCTIONS = 2;
const [KERNEL_CALL, DELEGATE_CALL] = [1, 2];
const MOST_STEPS = 65_536;

function* listSteps(buffer: FlatBuffer, program: Table): Parse<Step[] | null> {
  const steps: Step[] = [];
  for (const planAt of yield* buffer.elements(program, ProgramSlot.Plans)) {
    const plan = yield* buffer.table(planAt);
    const method = yield* buffer.string(plan, PLAN_NAME);
    const operators: (string | null)[] = [];
    for (const at of yield* buffer.elements(plan, PLAN_OPERATORS))
      operators.push(yield* buffer.string(yield* buffer.table(at), 0));
    for (const chain of yield* buffer.elements(plan, PLAN_CHAINS)) {
      for (const at of yield* buffer.elements(yield* buffer.table(chain), CHAIN_INSTRUCTIONS)) {
        const instruction = yield* buffer.table(at);
        const kind = yield* buffer.scalar(instruction, 0, 1);
        const call = (kind === KERNEL_CALL || kind === DELEGATE_CALL) && (yield* buffer.child(instruction, 1));
        if (!call) continue;
        const index = yield* buffer.scalar(call, 0, 4);
        if (kind === KERNEL_CALL) steps.push({ method, kind: "kernel", op: operators[index] ?? null, delegate: null });
        else steps.push({ method, kind: "delegate", op: null, delegate: index });
        if (steps.length > MOST_STEPS) return null;
      }
    }
  }
  return steps;
}

/** Null where they cannot be read, since debug info does not depend on them. */
export function* readSteps(buffer: FlatBuffer, program: Table): Parse<Step[] | null> {
  try {
    return yield* unlessDamaged(listSteps(buffer, program));
  } catch (error) {
    if (isSpirvError(error, "truncated")) return null;
    throw error;
  }
}
