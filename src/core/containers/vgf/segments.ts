// The model sequence and resource table of a VGF in full, parsed from the copies that a decode keeps.
import { u32At, u64At } from "../../base/bytes.js";
import { cached } from "../../base/collections.js";
import { DEFAULT_LIMITS, MemoryBudget } from "../../base/limits.js";
import { type Parse, Reader } from "../../io/reader.js";
import { FlatBuffer, type Table, unlessDamaged } from "../flatbuffer.js";
import type { FoundVgf } from "../found.js";
import { bindingSlots, descriptorsOf, namesByResource, SegmentSlot, SequenceSlot } from "./names.js";

export interface Slot {
  resource: number;
  name: string | null;
  set: number | null;
  binding: number;
}

export interface SegmentEntry {
  type: number;
  name: string | null;
  tableIndex: number;
  inputs: Slot[];
  outputs: Slot[];
  dispatch: number[];
  /** From the number in an OpGraphConstantARM to its entry in the constant section. Null where they are the same. */
  constants: Map<number, number> | null;
}

export interface Resource {
  descriptorType: number;
  /** The first entry of its alias group; its own, if it is in none. */
  storage: number;
  format: number;
  shape: (number | null)[] | null;
}

const enum ResourceSlot {
  DescriptorType = 0,
  Format = 1,
  Description = 3,
  AliasGroup = 6,
}

const NO_ALIAS_GROUP = 0xffffffff;
const HIGHEST_RANK = 64;

/** Null for a section that did not arrive, or is damaged. */
function parseKept<T>(
  bytes: Uint8Array | undefined,
  parse: (buffer: FlatBuffer, bytes: Uint8Array) => Parse<T>,
): T | null {
  if (!bytes) return null;
  const reader = new Reader(new MemoryBudget(DEFAULT_LIMITS), bytes.length, bytes);
  // All of the section is at hand, so the parser finishes without yielding.
  return unlessDamaged(parse(new FlatBuffer(reader, 0, bytes.length, "a section"), bytes)).next().value as T | null;
}

function* constantBindings(buffer: FlatBuffer, segment: Table): Parse<SegmentEntry["constants"]> {
  // A pair of numbers each, laid out as a binding slot is.
  const pairs = yield* bindingSlots(buffer, segment, SegmentSlot.ConstantBindings);
  return pairs.length > 0 ? new Map(pairs.map(({ binding, resource }) => [binding, resource])) : null;
}

function* readSegments(buffer: FlatBuffer, bytes: Uint8Array): Parse<SegmentEntry[]> {
  const root = yield* buffer.root();
  const inputs = yield* namesByResource(buffer, root, SequenceSlot.Inputs, SequenceSlot.InputNames);
  const outputs = yield* namesByResource(buffer, root, SequenceSlot.Outputs, SequenceSlot.OutputNames);
  const segments: SegmentEntry[] = [];
  for (const at of yield* buffer.elements(root, SequenceSlot.Segments)) {
    const segment = yield* buffer.table(at);
    const descriptors = yield* descriptorsOf(buffer, segment);
    const slot = ({ resource, binding }: Pick<Slot, "resource" | "binding">): Slot => ({
      resource,
      name: outputs.get(resource) ?? inputs.get(resource) ?? null,
      ...(descriptors.get(resource) ?? { set: null, binding }),
    });
    const dispatch = yield* buffer.range(segment, SegmentSlot.DispatchShape, 4);
    segments.push({
      type: yield* buffer.scalar(segment, SegmentSlot.Type, 1),
      name: yield* buffer.string(segment, SegmentSlot.Name),
      tableIndex: yield* buffer.scalar(segment, SegmentSlot.ModuleIndex, 4),
      inputs: (yield* bindingSlots(buffer, segment, SegmentSlot.Inputs)).map(slot),
      outputs: (yield* bindingSlots(buffer, segment, SegmentSlot.Outputs)).map(slot),
      dispatch: dispatch?.byteLength === 12 ? [0, 4, 8].map((axis) => u32At(bytes, dispatch.offset + axis)) : [],
      constants: yield* constantBindings(buffer, segment),
    });
  }
  return segments;
}

function* readResources(buffer: FlatBuffer, bytes: Uint8Array): Parse<Resource[]> {
  const resources: Resource[] = [];
  const firstOfGroup = new Map<number, number>();
  for (const at of yield* buffer.elements(yield* buffer.root(), 0)) {
    const entry = yield* buffer.table(at);
    const description = yield* buffer.child(entry, ResourceSlot.Description);
    const sizes = description && (yield* buffer.range(description, 0, 8));
    // A dynamic dimension is negative.
    const shape =
      sizes && sizes.byteLength <= 8 * HIGHEST_RANK
        ? Array.from({ length: sizes.byteLength / 8 }, (_, axis) => u64At(bytes, sizes.offset + 8 * axis))
        : null;
    const group = entry.fields[ResourceSlot.AliasGroup]
      ? yield* buffer.scalar(entry, ResourceSlot.AliasGroup, 4)
      : NO_ALIAS_GROUP;
    resources.push({
      descriptorType: yield* buffer.scalar(entry, ResourceSlot.DescriptorType, 4),
      storage: group === NO_ALIAS_GROUP ? resources.length : cached(firstOfGroup, group, () => resources.length),
      format: yield* buffer.scalar(entry, ResourceSlot.Format, 4),
      shape: shape?.map((size) => (Number.isSafeInteger(size) ? size : null)) ?? null,
    });
  }
  return resources;
}

/** In run order. Null if the sequence cannot be read. */
export function segmentEntries({ sequence }: FoundVgf): SegmentEntry[] | null {
  return parseKept(sequence, readSegments);
}

export function resourceEntries({ resources }: FoundVgf): Resource[] {
  return parseKept(resources, readResources) ?? [];
}

/** How the segments of one module bind its constants. */
interface Bindings {
  /** Some segment has no bindings, and so takes each constant's number as its entry. */
  hasPlain: boolean;
  /** Null where two segments disagree. */
  entries: Map<number, number | null>;
}

function bindingsIn(segments: SegmentEntry[]): Map<number, Bindings> {
  const byModule = new Map<number, Bindings>();
  for (const { tableIndex, constants } of segments) {
    const bindings = cached(byModule, tableIndex, (): Bindings => ({ hasPlain: false, entries: new Map() }));
    const { entries } = bindings;
    bindings.hasPlain ||= constants === null;
    for (const [id, entry] of constants ?? [])
      entries.set(id, !entries.has(id) || entries.get(id) === entry ? entry : null);
  }
  return byModule;
}

/** Gives the entry of the constant section that each of a module's OpGraphConstantARMs stands for; null if that is in doubt. */
export function constantEntries(vgf: FoundVgf, tableIndex: number): (constantId: number) => number | null {
  const bindings = vgf.sequence ? bindingsIn(segmentEntries(vgf) ?? []).get(tableIndex) : undefined;
  return (constantId) => {
    const bound = bindings?.entries.get(constantId);
    if (!bindings?.hasPlain) return bound ?? null;
    return bound === undefined || bound === constantId ? constantId : null;
  };
}
