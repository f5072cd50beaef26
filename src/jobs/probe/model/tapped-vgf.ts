// A VGF with more outputs: in its modules, its resource table and its model sequence.
import { groupBy } from "../../../core/base/collections.js";
import { SpirvError } from "../../../core/base/errors.js";
import { Editor } from "../../edit/editor.js";
import type { OpenFile, Piece } from "../../write/pieces.js";
import { rebuildVgf } from "../../write/vgf-writer.js";
import { FORMATS } from "./formats.js";
import { addGraphOutputs } from "./graph-outputs.js";
import type { Run } from "./runs.js";
import type { PlacedTap } from "./taps.js";

const TENSOR_DESCRIPTOR = 1000460000;
const OUTPUT_CATEGORY = 1;

/** The runner tells the model's ports apart by their bindings alone, so new ones lie above every binding in the file. */
function firstFreeBinding({ tables, inputs, outputs }: Run): number {
  const slots = (tables.sequence.segments ?? []).flatMap(({ sets = [] }) => sets.flatMap((set) => set.slots ?? []));
  return [...slots, ...inputs, ...outputs].reduce((free, { binding = 0 }) => Math.max(free, binding + 1), 0);
}

function addPort(run: Run, { tap, home }: PlacedTap, binding: number): void {
  const { sequence, resources } = run.tables;
  const { elementType, shape, result } = tap;
  const description = { shape: new Uint8Array(BigInt64Array.from(shape, BigInt).buffer), strides: new Uint8Array(0) };
  const entry = {
    descriptorType: TENSOR_DESCRIPTOR,
    format: FORMATS[elementType].number,
    category: OUTPUT_CATEGORY,
    description,
  };
  const slot = { binding, resource: (resources.entries?.push(entry) ?? 0) - 1 };

  const segment = sequence.segments?.[home.segment.step ?? 0];
  const sibling = home.segment.outputs[0].resource;
  segment?.sets?.find(({ slots }) => slots?.some(({ resource = 0 }) => resource === sibling))?.slots?.push(slot);
  segment?.outputs?.push(slot);
  // Names are optional, but either every output has one or none has. A layer's name must not get into a stripped model.
  if (sequence.outputNames?.length === sequence.outputs?.length)
    sequence.outputNames?.push(new TextEncoder().encode(`probe_${binding}`));
  sequence.outputs?.push(slot);
  run.outputs.push({ ...slot, elementType, shape, label: tap.layer, file: result, isBuffer: false });
}

/** Adds the taps to `run`'s outputs too. */
export function tappedVgf(file: OpenFile, run: Run, taps: PlacedTap[]): Piece[] {
  const { vgf } = run;
  if (taps.length === 0) return [{ start: vgf.offset, end: vgf.offset + vgf.byteLength }];
  const own = file.model.modules.filter((module) => module.parts.found.home?.vgf === vgf);
  const edited = new Map<number, Uint8Array>();
  let nextBinding = firstFreeBinding(run);
  for (const [{ segment, graph, module: described }, ofGraph] of groupBy(taps, ({ home }) => home)) {
    if (segment.outputs.length === 0 || run.segments.filter((each) => each.module === segment.module).length > 1)
      throw new SpirvError("cannot-probe", `segment ${segment.name} shares its module with another, or has no outputs`);
    const outputs = ofGraph.map((placed) => {
      addPort(run, placed, nextBinding);
      return { ...placed.tap, set: graph.outputs[0]?.set ?? 0, binding: nextBinding++ };
    });
    // The names may have come from a sidecar, and it is the shipped module that runs.
    const module = file.model.modules[described.index];
    const editor = new Editor(module, file.read(module.offset, module.byteLength));
    addGraphOutputs(editor, graph, outputs);
    edited.set(own.indexOf(module), editor.finish().bytes);
  }
  const pieces = rebuildVgf(file, vgf, edited, run.tables);
  if (pieces) return pieces;
  throw new SpirvError("cannot-write", "the VGF's module table has fields that are damaged or unknown", vgf.offset);
}
