// What a .pte does outside its delegates, in enough detail to tell two files apart.
import { cached } from "../../base/collections.js";
import type { Parse, Reader } from "../../io/reader.js";
import { FlatBuffer, type Range, type Table } from "../flatbuffer.js";
import { ProgramSlot } from "./inline.js";
import { bundledProgram, isBundle, readExtent } from "./scan.js";
import { PlanSlot, readCalls } from "./steps.js";
import { integersAt, readValue, type Value } from "./values.js";
import { parseWhole, type WholeFile } from "./whole-file.js";

const CONSTANT_SEGMENT = 5;

/** One step's argument: a number, a weight, or else the step that first had it. */
export type Argument = { number: number } | { weight: Range | null } | { from: number; position: number };

/** Where each constant starts, by the number that its tensor has. */
function* constantOffsets(buffer: FlatBuffer, program: Table, segmentBase: number): Parse<number[]> {
  const listed = yield* buffer.child(program, CONSTANT_SEGMENT);
  const offsets = listed && (yield* buffer.vector(listed, 1, 8));
  const segment = listed && (yield* buffer.elements(program, ProgramSlot.Segments))[yield* buffer.scalar(listed, 0, 4)];
  if (offsets?.length && segment) {
    const start = segmentBase + (yield* buffer.scalar(yield* buffer.table(segment), 0, 8));
    return Array.from(new BigUint64Array(offsets.buffer), (offset) => start + Number(offset));
  }
  const inline: number[] = [];
  for (const at of yield* buffer.elements(program, ProgramSlot.Constants))
    inline.push((yield* buffer.range(yield* buffer.table(at), 0, 1))?.offset ?? 0);
  return inline;
}

function* findArguments(reader: Reader): Parse<Argument[][]> {
  const base = isBundle(yield* reader.peek(0, 8)) ? (yield* bundledProgram(reader)).offset : 0;
  const buffer = new FlatBuffer(reader, base, reader.size, "the ExecuTorch program");
  const program = yield* buffer.root();
  const offsets = yield* constantOffsets(buffer, program, (yield* readExtent(reader, base, reader.size)).segmentBase);
  const steps: Argument[][] = [];
  for (const planAt of yield* buffer.elements(program, ProgramSlot.Plans)) {
    const plan = yield* buffer.table(planAt);
    const values: Value[] = [];
    for (const at of yield* buffer.elements(plan, PlanSlot.Values)) values.push(yield* readValue(buffer, at));
    const inputs = yield* integersAt(buffer, plan, PlanSlot.Inputs);
    const origins = new Map<number, Argument>(inputs.map((value, position) => [value, { from: -1, position }]));
    const argumentOf = (value: number, position: number): Argument => {
      const { number, weightBytes, constant = 0 } = values[value] ?? {};
      if (number !== undefined) return { number };
      const offset = constant > 0 ? offsets[constant] : undefined;
      if (weightBytes !== undefined)
        return { weight: offset && offset + weightBytes <= reader.size ? { offset, byteLength: weightBytes } : null };
      return cached(origins, value, () => ({ from: steps.length, position }));
    };
    for (const { args } of yield* readCalls(buffer, plan))
      steps.push(args.flatMap((value) => values[value]?.members ?? value).map(argumentOf));
  }
  return steps;
}

/** For each of the model's steps. A weight that lies in another file has no place. Null if they cannot be read. */
export const stepArgumentsIn = (file: WholeFile): Argument[][] | null => parseWhole(file, findArguments);
