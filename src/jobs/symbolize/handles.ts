// What earlier messages showed about each module handle, internal ID, or pipeline and stage.
import { distinct } from "../../core/base/collections.js";
import type { Clues } from "./clues.js";
import { Memory } from "./memory.js";
import type { Shader } from "./shader.js";

/** What ties a message to its shader. With "contents", it is only that the shader has what the message points at. */
export type Tie = "hash" | "name" | "pipeline" | "source" | "contents";

export interface Known {
  /** Empty if the handle is none of ours. */
  shaders: Shader[];
  tie: Tie;
}

interface Identity {
  module?: string;
  internalId?: string;
  name?: string;
}

const FIELDS: readonly (keyof Identity)[] = ["module", "internalId", "name"];

/** What a message knows its shader by. */
interface Handle {
  keys: string[];
  identity: Identity;
}

/** It has no keys in a message about several shaders. A pipeline has one shader for each stage. */
export function handleIn(clues: Clues): Handle {
  const [modules, pipelines] = (["module", "pipeline"] as const).map((kind) =>
    distinct(clues.of(kind).map(({ handle }) => handle)),
  );
  const identity = { module: modules[0], internalId: clues.of("internal id")[0]?.id, name: clues.moduleNames[0] };
  const { models } = clues;
  // A ray-tracing pipeline has many shaders of one stage.
  const hasOneOfStage =
    pipelines.length === 1 && models.length > 0 && models.every((model) => model < 5313 || model > 5318);
  const keys: string[] = [];
  if (identity.module) keys.push(`module ${identity.module}`);
  if (identity.internalId) keys.push(`id ${identity.internalId}`);
  if (hasOneOfStage) keys.push(`pipeline ${pipelines[0]} ${distinct(models)}`);
  return { keys: modules.length > 1 ? [] : keys, identity };
}

export class Handles {
  private readonly known = new Memory<Known & Identity>();

  /** Another run of the program gives the same numbers to other shaders, so what was seen with others does not count. */
  recall({ keys, identity }: Handle): (Known & Identity) | undefined {
    const isSame = (old: Identity): boolean =>
      FIELDS.every((field) => !old[field] || !identity[field] || old[field] === identity[field]);
    return keys.map((key) => this.known.get(key)).find((old) => old && isSame(old));
  }

  remember(handle: Handle, { shaders, tie }: Known): void {
    const old = this.recall(handle);
    const [module, internalId, name] = FIELDS.map((field) => handle.identity[field] || old?.[field]);
    const entry = { module, internalId, name, shaders, tie };
    for (const key of handle.keys) this.known.set(key, entry);
  }
}
