import type { FoundModule } from "../core/containers/found.js";
import type { Summary } from "../core/driver/session.js";
import { Model } from "./model.js";
import { SpirvModule } from "./module.js";

/** Plain data that survives `postMessage`. Its contents are not a stable format: do not store it. */
export interface PackedModel {
  /** Only `unpackModel` reads it. */
  readonly packedModel: unknown;
}

interface Contents extends Summary {
  modules: { found: FoundModule; deepestInlining: number }[];
}

/** A deep copy in which each typed array has a buffer of its own, so borrowed weights stay behind. */
function copyOut(value: unknown, copies: Map<unknown, unknown>, transfer: ArrayBuffer[]): unknown {
  if (typeof value !== "object" || value === null) return value;
  let copy = copies.get(value);
  if (copy) return copy;
  if (value instanceof Uint32Array || value instanceof Uint8Array) {
    const array = value.slice();
    transfer.push(array.buffer);
    copy = array;
  } else if (Array.isArray(value)) copy = value.map((each) => copyOut(each, copies, transfer));
  else copy = Object.fromEntries(Object.entries(value).map(([key, each]) => [key, copyOut(each, copies, transfer)]));
  copies.set(value, copy);
  return copy;
}

/**
 * Readies a decoded model for `postMessage(message, transfer)`. The model stays usable.
 * To post some of its modules only, list them.
 * @example
 * const { message, transfer } = packModel(model);
 * postMessage(message, transfer);
 * @group Start here
 */
export function packModel(
  model: Model,
  modules: SpirvModule[] = model.modules,
): {
  /** For `unpackModel`, on the other side. */
  message: PackedModel;
  /** The buffers to move, not copy. */
  transfer: ArrayBuffer[];
} {
  const { container, engine, partial, vgfs, steps } = model;
  for (const module of modules) module.parts.found.data.join?.();
  const contents: Contents = {
    container,
    engine,
    partial,
    vgfs,
    steps,
    modules: modules.map((module) => module.parts),
  };
  const transfer: ArrayBuffer[] = [];
  return { message: { packedModel: copyOut(contents, new Map(), transfer) }, transfer };
}

/**
 * Makes a model of the message that `packModel` gave in another thread. Nothing is scanned again.
 * @example
 * worker.onmessage = ({ data }) => show(unpackModel(data));
 * @group Start here
 */
export function unpackModel(message: PackedModel): Model {
  const contents = message.packedModel as Contents;
  return new Model(
    contents,
    contents.modules.map(({ found, deepestInlining }) => new SpirvModule(found, deepestInlining)),
  );
}
