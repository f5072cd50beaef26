// The model sequence of a VGF, read for the names of the model's inputs and outputs.
import { addTo } from "../../base/collections.js";
import type { Parse } from "../../io/reader.js";
import type { FlatBuffer, Table } from "../flatbuffer.js";
import type { BindingName } from "../found.js";

export const enum SequenceSlot {
  Segments,
  Inputs,
  Outputs,
  InputNames,
  OutputNames,
}

export const enum SegmentSlot {
  Type,
  Name,
  ModuleIndex,
  DescriptorSets,
  Inputs,
  Outputs,
  DispatchShape = 7,
  /** From version 0.5. */
  ConstantBindings = 9,
}

interface Descriptor {
  set: number;
  binding: number;
}

const SET_BY_POSITION = 0xffffffff;

export function* bindingSlots(
  buffer: FlatBuffer,
  table: Table,
  slot: number,
): Parse<{ binding: number; resource: number }[]> {
  const slots = [];
  for (const at of yield* buffer.elements(table, slot)) {
    const entry = yield* buffer.table(at);
    slots.push({ binding: yield* buffer.scalar(entry, 0, 4), resource: yield* buffer.scalar(entry, 1, 4) });
  }
  return slots;
}

export function* namesByResource(
  buffer: FlatBuffer,
  root: Table,
  slots: number,
  names: number,
): Parse<Map<number, string>> {
  const strings = yield* buffer.elements(root, names);
  const named = new Map<number, string>();
  for (const [position, { resource }] of (yield* bindingSlots(buffer, root, slots)).entries()) {
    if (position < strings.length) named.set(resource, yield* buffer.stringAt(strings[position]));
  }
  return named;
}

/** Where a segment's own code finds each resource. */
export function* descriptorsOf(buffer: FlatBuffer, segment: Table): Parse<Map<number, Descriptor>> {
  const descriptors = new Map<number, Descriptor>();
  for (const [position, at] of (yield* buffer.elements(segment, SegmentSlot.DescriptorSets)).entries()) {
    const info = yield* buffer.table(at);
    const stated = info.fields[1] ? yield* buffer.scalar(info, 1, 4) : SET_BY_POSITION;
    for (const { resource, binding } of yield* bindingSlots(buffer, info, 0)) {
      descriptors.set(resource, { set: stated === SET_BY_POSITION ? position : stated, binding });
    }
  }
  return descriptors;
}

/** The named bindings of each module, by its position in the module table. */
export function* readBindingNames(buffer: FlatBuffer): Parse<Map<number, BindingName[]>> {
  const root = yield* buffer.root();
  const inputs = yield* namesByResource(buffer, root, SequenceSlot.Inputs, SequenceSlot.InputNames);
  const outputs = yield* namesByResource(buffer, root, SequenceSlot.Outputs, SequenceSlot.OutputNames);
  const byModule = new Map<number, BindingName[]>();
  if (inputs.size + outputs.size === 0) return byModule;

  for (const at of yield* buffer.elements(root, SequenceSlot.Segments)) {
    const segment = yield* buffer.table(at);
    const module = yield* buffer.scalar(segment, SegmentSlot.ModuleIndex, 4);
    const descriptors = yield* descriptorsOf(buffer, segment);
    for (const output of [false, true]) {
      for (const { binding, resource } of yield* bindingSlots(
        buffer,
        segment,
        output ? SegmentSlot.Outputs : SegmentSlot.Inputs,
      )) {
        // One segment's input can be another's output, and an output of the model too.
        const name = output ? outputs.get(resource) : (inputs.get(resource) ?? outputs.get(resource));
        const set = descriptors.get(resource)?.set ?? null;
        if (name !== undefined) addTo(byModule, module, { output, set, binding, name });
      }
    }
  }
  return byModule;
}
