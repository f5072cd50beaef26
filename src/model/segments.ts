// What a container says about the whole model. Functions, not methods, so that a bundler can leave them out.
import { decodeUtf8 } from "../core/base/bytes.js";
import { cached, sum } from "../core/base/collections.js";
import { SpirvError } from "../core/base/errors.js";
import type { Delegate, FoundVgf } from "../core/containers/found.js";
import { type Resource, resourceEntries, type Slot, segmentEntries } from "../core/containers/vgf/segments.js";
import type { TensorType } from "../core/graph/tensor-types.js";
import type { Model } from "./model.js";
import type { SpirvModule } from "./module.js";

/** A VGF: the file itself, or one inside an ExecuTorch program. */
export interface Vgf {
  /** Where it starts in the file. */
  offset: number;
  /** Its length. */
  byteLength: number;
  /** The delegates that run it. None for a bare VGF. */
  delegates: Delegate[];
}

/** An entry of a VGF's module table, in any language. */
export interface TableEntry {
  /** As the table gives it. */
  name: string | null;
  /** An ML graph, or a compute shader. */
  kind: "graph" | "compute";
  /** Null if the table names none that is known. */
  language: "SPIR-V" | "GLSL" | "HLSL" | null;
  /** Its place in its VGF's module table, which is the index that `vgf_dump` uses. */
  tableIndex: number;
  /** The `index` of its SPIR-V module; null where there is none. */
  module: number | null;
  /** The name under which it is run. */
  entryPoint: string | null;
  /** Which of the file's VGFs it is in, from 0. */
  vgf: number;
  /** In an ExecuTorch program, the method that runs it. */
  method: string | null;
  /** Which of that method's delegates it is in. */
  delegate: number | null;
  /** Where its words or text lie in the file; null where the application supplies the code. */
  offset: number | null;
  /** How long they are. */
  byteLength: number;
  /** GLSL or HLSL source. */
  text: string | null;
}

/** A tensor that a segment reads or writes. */
export interface SegmentPort extends TensorType {
  /** Its entry in the VGF's resource table. */
  resource: number;
  /** The first entry that shares its memory. Within one delegate, an output is a later input where these are equal. */
  storage: number;
  /** What the segment's code takes it as. */
  kind: "tensor" | "buffer" | "image" | null;
  /** The VGF's name for it, if it is an input or output of the model. */
  name: string | null;
  /** The descriptor set where the segment's code finds it. */
  set: number | null;
  /** Its binding there. */
  binding: number;
  /** The number of its VkFormat. */
  format: number | null;
}

/** One step of a run: a graph or a shader, with the tensors that it takes and gives. */
export interface Segment extends TableEntry {
  /** The segment's own name; its module's, where the file lists no segments. */
  name: string | null;
  /** Its module's name in the table. */
  moduleName: string | null;
  /** Its place in its VGF's run order, from 0; null where that order is missing, cut off or damaged. */
  step: number | null;
  /** In the file's order. */
  inputs: SegmentPort[];
  /** In the file's order. */
  outputs: SegmentPort[];
  /** How many workgroups a compute segment runs, in x, y and z. */
  workgroups: number[] | null;
}

const LANGUAGES = [null, "SPIR-V", "GLSL", "HLSL"] as const;
const GRAPH_TYPE = 1;
/** Delegates can share a VGF, so a small file could list its segments a great many times. */
const MOST_SEGMENTS = 1 << 20;

/** The VkFormats that hold one number, named as a graph's element types are. */
const ELEMENT_TYPES: Readonly<Record<number, string>> = {
  13: "uint8",
  14: "int8",
  74: "uint16",
  75: "int16",
  76: "float16",
  98: "uint32",
  99: "int32",
  100: "float32",
  110: "uint64",
  111: "int64",
  112: "float64",
  1000460000: "bool",
  1000460001: "BFloat16KHR",
  1000460002: "Float8E4M3EXT",
  1000460003: "Float8E5M2EXT",
};

/** By VkDescriptorType. */
const PORT_KINDS: Readonly<Record<number, SegmentPort["kind"]>> = {
  1: "image",
  2: "image",
  3: "image",
  6: "buffer",
  7: "buffer",
  1000460000: "tensor",
};

const kindOf = (type: number): TableEntry["kind"] => (type === GRAPH_TYPE ? "graph" : "compute");

/** The VGFs of a file, in table order. Delegates that share their data give one. */
export function vgfsOf(model: Model): Vgf[] {
  return model.vgfs.map(({ offset, byteLength, uses }) => ({
    offset,
    byteLength,
    delegates: uses.map(({ method, delegate }) => ({ method, delegate })),
  }));
}

/** The delegates of an ExecuTorch program that run a module. */
export function delegatesOf(module: SpirvModule): Delegate[] {
  return module.parts.found.home?.vgf.uses.map(({ method, delegate }) => ({ method, delegate })) ?? [];
}

function entriesByVgf(model: Model): TableEntry[][] {
  const indexes = new Map<FoundVgf, number[]>();
  for (const { index, home } of model.modules.map((module) => module.parts.found))
    if (home) cached(indexes, home.vgf, () => [])[home.tableIndex] = index;
  const texts = new Map<Uint8Array, string>();
  return model.vgfs.map((vgf, number) =>
    vgf.entries.map(({ name, type, codeKind, entryPoint, code, text }, tableIndex) => ({
      name,
      kind: kindOf(type),
      language: LANGUAGES[codeKind] ?? null,
      tableIndex,
      module: indexes.get(vgf)?.[tableIndex] ?? null,
      entryPoint,
      vgf: number,
      method: vgf.uses[0]?.method ?? null,
      delegate: vgf.uses[0]?.delegate ?? null,
      offset: code?.offset ?? null,
      byteLength: code?.byteLength ?? 0,
      text: text ? cached(texts, text, decodeUtf8) : null,
    })),
  );
}

/** Every module that the file's VGFs list, GLSL, HLSL and placeholders included, in table order. */
export function moduleTable(model: Model): TableEntry[] {
  return entriesByVgf(model).flat();
}

export function portOf(slot: Slot, resource: Resource | undefined): SegmentPort {
  const { format = null, shape = null, storage = slot.resource, descriptorType = 0 } = resource ?? {};
  return {
    ...slot,
    storage,
    kind: PORT_KINDS[descriptorType] ?? null,
    elementType: ELEMENT_TYPES[format ?? 0] ?? null,
    shape,
    format,
  };
}

function segmentsIn(vgf: FoundVgf, entries: TableEntry[]): Segment[] {
  const listed = segmentEntries(vgf) ?? [];
  if (listed.length === 0 || listed.some(({ tableIndex }) => tableIndex >= entries.length))
    return entries.map((entry) => ({
      ...entry,
      moduleName: entry.name,
      step: null,
      inputs: [],
      outputs: [],
      workgroups: null,
    }));
  const resources = resourceEntries(vgf);
  const ports = (slots: Slot[]): SegmentPort[] => slots.map((slot) => portOf(slot, resources[slot.resource]));
  return listed.map(({ name, type, tableIndex, inputs, outputs, dispatch }, step) => ({
    ...entries[tableIndex],
    name,
    kind: kindOf(type),
    moduleName: entries[tableIndex].name,
    step,
    inputs: ports(inputs),
    outputs: ports(outputs),
    workgroups: type === GRAPH_TYPE || dispatch.length === 0 ? null : dispatch,
  }));
}

/**
 * What the model runs, in run order, or table order if the file gives none. A bare module has no segments.
 * An ExecuTorch program has those of each delegate of each method.
 */
export function segmentsOf(model: Model): Segment[] {
  const runs = entriesByVgf(model).flatMap((entries, number) => {
    const vgf = model.vgfs[number];
    const segments = segmentsIn(vgf, entries);
    const uses = vgf.uses.length > 0 ? vgf.uses : [{ method: null, delegate: null, order: number }];
    return uses.map((use) => ({ ...use, segments }));
  });
  if (sum(runs.map(({ segments }) => segments.length)) > MOST_SEGMENTS)
    throw new SpirvError("limit-exceeded", `the model runs more than ${MOST_SEGMENTS} segments`);
  return runs
    .sort((a, b) => a.order - b.order)
    .flatMap(({ method, delegate, segments }) => segments.map((segment) => ({ ...segment, method, delegate })));
}
