// ExecuTorch's Arm back ends record the folder that their intermediate files went to. No runtime reads it.
import type { Parse, Reader } from "../../io/reader.js";
import { FlatBuffer, type Range } from "../flatbuffer.js";
import { ProgramSlot } from "./inline.js";
import { bundledProgram, isBundle } from "./scan.js";
import { PlanSlot } from "./steps.js";
import { parseWhole, type WholeFile } from "./whole-file.js";

const COMPILE_SPECS = 2;
const [SPEC_KEY, SPEC_VALUE] = [0, 1];

function* findPaths(reader: Reader): Parse<Range[]> {
  const base = isBundle(yield* reader.peek(0, 8)) ? (yield* bundledProgram(reader)).offset : 0;
  const buffer = new FlatBuffer(reader, base, reader.size, "the ExecuTorch program");
  const paths = new Map<number, Range>();
  for (const plan of yield* buffer.elements(yield* buffer.root(), ProgramSlot.Plans)) {
    for (const delegate of yield* buffer.elements(yield* buffer.table(plan), PlanSlot.Delegates)) {
      for (const at of yield* buffer.elements(yield* buffer.table(delegate), COMPILE_SPECS)) {
        const spec = yield* buffer.table(at);
        const isPath = (yield* buffer.string(spec, SPEC_KEY)) === "debug_artifact_path";
        const range = isPath && (yield* buffer.range(spec, SPEC_VALUE, 1));
        if (range) paths.set(range.offset, range);
      }
    }
  }
  return [...paths.values()].sort((a, b) => a.offset - b.offset);
}

/** Where each delegate's `debug_artifact_path` lies in a `.pte`, in file order. Each follows a word with its length. */
export const artifactPathsIn = (file: WholeFile): Range[] => parseWhole(file, findPaths) ?? [];
