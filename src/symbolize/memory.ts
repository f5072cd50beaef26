import type { Shader } from "./shaders.js";

/** In pointers. A key and its list cost about `KEY_WEIGHT` more than the list's members. */
const MOST_WEIGHT = 2 ** 22;
const KEY_WEIGHT = 32;

/** Lists of shaders by key, in bounded memory however long the log: what has not been set for a while is forgotten. */
export class Memory {
  private recent = new Map<string, Shader[]>();
  private older = new Map<string, Shader[]>();
  private weight = 0;

  get(key: string): Shader[] | undefined {
    return this.recent.get(key) ?? this.older.get(key);
  }

  set(key: string, shaders: Shader[]): void {
    this.weight += shaders.length - (this.recent.get(key)?.length ?? -KEY_WEIGHT);
    this.recent.set(key, shaders);
    if (this.weight > MOST_WEIGHT) [this.older, this.recent, this.weight] = [this.recent, new Map(), 0];
  }
}
