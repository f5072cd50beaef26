import type { Shader } from "./shader.js";

/** In pointers. A key and its list cost about `KEY_WEIGHT` more than the list's members. */
const MOST_WEIGHT = 2 ** 22;
const KEY_WEIGHT = 32;

/** Lists of shaders by key, in bounded memory however long the log: what has not been set for a while is forgotten. */
export class Memory<T extends { shaders: Shader[] }> {
  private recent = new Map<string, T>();
  private older = new Map<string, T>();
  private weight = 0;

  get(key: string): T | undefined {
    return this.recent.get(key) ?? this.older.get(key);
  }

  set(key: string, value: T): void {
    this.weight += value.shaders.length - (this.recent.get(key)?.shaders.length ?? -KEY_WEIGHT);
    this.recent.set(key, value);
    if (this.weight > MOST_WEIGHT) [this.older, this.recent, this.weight] = [this.recent, new Map(), 0];
  }
}
