// What earlier messages showed about each module handle, internal ID, or pipeline and stage.
import { distinct } from "../base/collections.js";
import type { Clues } from "./clues.js";
import { Memory } from "./memory.js";
import type { Shader } from "./shaders.js";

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

/** None for a message about several shaders. A pipeline has one shader for each stage. */
function keysOf(clues: Clues): { keys: string[]; identity: Identity } {
  const [modules, pipelines] = (["module", "pipeline"] as const).map((kind) =>
    distinct(clues.of(kind).map(({ handle }) => handle)),
  );
  const identity = { module: modules[0], internalId: clues.of("internal id")[0]?.id, name: clues.moduleNames[0] };
  const { models } = clues;
  // A ray-tracing pipeline has many shaders of one stage.
  const hasOneOfStage =
    pipelines.length === 1 && models.length > 0 && models.every((model) => model < 5313 || model > 5318);
  const keys = [
    identity.module ? `module ${identity.module}` : [],
    identity.internalId ? `id ${identity.internalId}` : [],
    hasOneOfStage ? `pipeline ${pipelines[0]} ${distinct(models)}` : [],
  ];
  return { keys: modules.length > 1 ? [] : keys.flat(), identity };
}

export class Handles {
  private readonly known = new Memory<Known & Identity>();

  /** Another run of the program gives the same numbers to other shaders, so what was seen with others does not count. */
  recall(clues: Clues): Known | undefined {
    const { keys, identity } = keysOf(clues);
    const isSame = (old: Identity): boolean =>
      (["module", "internalId", "name"] as const).every(
        (field) => !old[field] || !identity[field] || old[field] === identity[field],
      );
    const seen = keys.flatMap((key) => this.known.get(key) ?? []);
    return seen.find(isSame);
  }

  remember(clues: Clues, known: Known): void {
    const { keys, identity } = keysOf(clues);
    const stated = Object.fromEntries(Object.entries(identity).filter(([, value]) => value));
    const entry = { ...this.recall(clues), ...stated, ...known };
    for (const key of keys) this.known.set(key, entry);
  }
}
