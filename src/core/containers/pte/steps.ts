// What an ExecuTorch program runs, in order: its CPU operators, and the delegates between them.
import { sum } from "../../base/collections.js";
import { isSpirvError } from "../../base/errors.js";
import type { Parse } from "../../io/reader.js";
import { type FlatBuffer, type Table, unlessDamaged } from "../flatbuffer.js";
import type { Step } from "../found.js";
import { type Call, Edges } from "./edges.js";
import { ProgramSlot } from "./inline.js";
import { integersAt, readValue, type Value } from "./values.js";

export const enum PlanSlot {
  Name = 0,
  Values = 2,
  Inputs,
  Outputs,
  Chains,
  Operators,
  Delegates,
}

const CHAIN_INSTRUCTIONS = 2;
const [KERNEL_CALL, DELEGATE_CALL] = [1, 2];
const MOST_STEPS = 65_536;

/** The first field of each table in a list. */
function* namesAt(buffer: FlatBuffer, plan: Table, slot: PlanSlot): Parse<(string | null)[]> {
  const names: (string | null)[] = [];
  for (const at of yield* buffer.elements(plan, slot)) names.push(yield* buffer.string(yield* buffer.table(at), 0));
  return names;
}

export function* readCalls(buffer: FlatBuffer, plan: Table): Parse<(Call & Pick<Step, "kind" | "delegate">)[]> {
  const operators = yield* namesAt(buffer, plan, PlanSlot.Operators);
  const calls = [];
  for (const chain of yield* buffer.elements(plan, PlanSlot.Chains)) {
    for (const at of yield* buffer.elements(yield* buffer.table(chain), CHAIN_INSTRUCTIONS)) {
      const instruction = yield* buffer.table(at);
      const kind = yield* buffer.scalar(instruction, 0, 1);
      const call = (kind === KERNEL_CALL || kind === DELEGATE_CALL) && (yield* buffer.child(instruction, 1));
      if (!call) continue;
      const index = yield* buffer.scalar(call, 0, 4);
      const args = yield* integersAt(buffer, call, 1);
      if (kind === KERNEL_CALL)
        calls.push({ kind: "kernel" as const, op: operators[index] ?? null, delegate: null, args });
      else calls.push({ kind: "delegate" as const, op: null, delegate: index, args });
      if (calls.length > MOST_STEPS) throw buffer.damaged("it has too many steps", at);
    }
  }
  return calls;
}

function* methodSteps(buffer: FlatBuffer, plan: Table): Parse<Step[]> {
  const method = yield* buffer.string(plan, PlanSlot.Name);
  const backends = yield* namesAt(buffer, plan, PlanSlot.Delegates);
  const calls = yield* readCalls(buffer, plan);
  const values: Value[] = [];
  for (const at of yield* buffer.elements(plan, PlanSlot.Values)) values.push(yield* readValue(buffer, at));
  const inputs = yield* integersAt(buffer, plan, PlanSlot.Inputs);
  const edges = new Edges(values, calls, { inputs, outputs: yield* integersAt(buffer, plan, PlanSlot.Outputs) });

  // The file does not say where a call's inputs end, but nothing earlier has mentioned what it gives.
  const mentioned = new Set(inputs);
  const mention = (value: number): number[] => {
    if (mentioned.has(value)) return [];
    mentioned.add(value);
    return [value];
  };
  return calls.map(({ kind, op, delegate, args }): Step => {
    const fresh = args.flatMap(mention).flatMap((value) => [value, ...(values[value]?.members ?? []).flatMap(mention)]);
    const weightBytes = sum(fresh.map((value) => values[value]?.weightBytes ?? 0));
    if (delegate === null) return { method, kind, op, delegate, backend: null, weightBytes };
    const given = new Set(fresh.filter((value) => values[value]?.weightBytes === undefined));
    const [inputs, outputs] = [false, true].map((isOutput) =>
      args.flatMap((value) => (given.has(value) === isOutput ? edges.describe(value, isOutput) : [])),
    );
    return { method, kind, op, delegate, backend: backends[delegate] ?? null, weightBytes, inputs, outputs };
  });
}

function* listSteps(buffer: FlatBuffer, program: Table): Parse<Step[]> {
  const methods: Step[][] = [];
  for (const at of yield* buffer.elements(program, ProgramSlot.Plans))
    methods.push(yield* methodSteps(buffer, yield* buffer.table(at)));
  return methods.flat();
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
