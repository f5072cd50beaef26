// The shaders that a log may be about. Each is opened only when a message could mean it.

import { fromBase64 } from "../base/bytes.js";
import { addTo } from "../base/collections.js";
import { isSpirvError } from "../base/errors.js";
import { pathParts } from "../base/paths.js";
import type { SpirvModule, SymbolStore } from "../index.js";
import { decodeSync } from "../index.js";
import { chooseModule } from "../reports/choose-module.js";
import { entryLabel, keysOf } from "../store/entry.js";
import { type Claim, StoreSearch } from "../store/search.js";
import type { Clues } from "./clues.js";

/** A module that a log may be about. */
export interface Shader {
  /** What notes call it. */
  label: string;
  /** The paths and debug-utils names that a log may call it by. */
  names?: string[];
  /** The files of its compilation units, which are tried after those. */
  sources?: string[];
  /** Its hashes, build identifier and aliases, in lowercase hex. */
  keys?: string[];
  /** A store's filter of its instructions, which saves opening it. */
  filter?: Uint8Array;
  /** Gives the shipped module with its debug info. It may be called again. */
  open(): SpirvModule | Promise<SpirvModule>;
  /** Called if `open` fails with `ambiguous-key`: the same module with each debug info that it may have. */
  builds?(): Promise<Shader[]>;
}

export function storedShader({ store, entry: { filter = "", ...entry } }: Claim): Shader {
  return {
    label: entryLabel(entry),
    names: entry.names,
    sources: entry.sources,
    keys: keysOf(entry),
    filter: fromBase64(filter),
    async open() {
      const { module, sidecar } = await store.read(entry);
      return chooseModule(decodeSync(module, { sidecar }));
    },
  };
}

/** Every entry of some stores, from their catalogs. */
export async function shadersIn(...stores: SymbolStore[]): Promise<Shader[]> {
  return (await new StoreSearch(stores).all()).map(storedShader);
}

const KEY_START = 8;
const MOST_OPEN = 256;
const MOST_OPEN_BYTES = 2 ** 24;

const baseName = (path: string): string => pathParts(path).at(-1) ?? "";
/** `blur.comp`, for `blur.comp.stripped.spv`. */
const bareName = (path: string): string => baseName(path).replace(/(\.(spv|gz|stripped|dbg|debug))+$/i, "");
/** `blur`, for `Blur.comp` and `blur:main`. */
const stemOf = (path: string): string => baseName(path).split(/[.:]/)[0].toLowerCase();

/** How many folders two paths share at their ends, and one for the name. */
function sharedEnd(a: string, b: string): number {
  const [first, second] = [a, b].map((path) => pathParts(path).reverse());
  const differing = first.findIndex((part, at) => part !== second[at]);
  return differing < 0 ? first.length : differing;
}

export class ShaderSet {
  /** From the surest way of naming a shader to the loosest. */
  private readonly byName = [baseName, bareName, stemOf].map((spell) => ({
    spell,
    shaders: new Map<string, Shader[]>(),
  }));
  private readonly byKey = new Map<string, Shader[]>();
  /** The least recently used comes first. */
  private readonly opened = new Map<Shader, SpirvModule>();
  private readonly builds = new Map<Shader, Shader[]>();
  private openBytes = 0;

  constructor(readonly all: Shader[]) {
    for (const shader of all) {
      const { names = [], sources = [], keys = [] } = shader;
      for (const { spell, shaders } of this.byName)
        for (const name of new Set((spell === baseName ? names : [...names, ...sources]).map(spell)))
          addTo(shaders, name, shader);
      for (const start of new Set(keys.map((key) => key.slice(0, KEY_START)))) addTo(this.byKey, start, shader);
    }
  }

  /** Those that a message names by hash, or else by name; null if it names none of these. */
  namedIn({ keys, names }: Clues): Shader[] | null {
    const hashed = keys.flatMap((key) =>
      (this.byKey.get(key.slice(0, KEY_START)) ?? []).filter((shader) =>
        shader.keys?.some((each) => each.startsWith(key)),
      ),
    );
    const shaders = new Set(hashed.length > 0 ? hashed : names.flatMap((name) => this.called(name)));
    return shaders.size > 0 ? [...shaders] : null;
  }

  /** The shader itself, unless a store has several builds of it. */
  async buildsOf(shader: Shader): Promise<Shader[]> {
    if (!shader.builds) return [shader];
    try {
      if (!this.builds.has(shader)) await this.open(shader);
    } catch (error) {
      if (!isSpirvError(error, "ambiguous-key")) throw error;
      const builds = await shader.builds();
      if (builds.length < 2) throw error;
      this.builds.set(shader, builds);
    }
    return this.builds.get(shader) ?? [shader];
  }

  async open(shader: Shader): Promise<SpirvModule> {
    const { opened } = this;
    const module = opened.get(shader) ?? (await shader.open());
    if (!opened.delete(shader)) this.openBytes += module.byteLength;
    for (const [oldest, { byteLength }] of opened) {
      if (opened.size < MOST_OPEN && this.openBytes <= MOST_OPEN_BYTES) break;
      opened.delete(oldest);
      this.openBytes -= byteLength;
    }
    opened.set(shader, module);
    return module;
  }

  private called(name: string): Shader[] {
    const shaders = this.byName.map(({ spell, shaders }) => shaders.get(spell(name))).find(Boolean) ?? [];
    const shared = shaders.map(({ names = [] }) =>
      names.reduce((most, each) => Math.max(most, sharedEnd(each, name)), 0),
    );
    const most = shared.reduce((a, b) => Math.max(a, b), 0);
    return shaders.filter((_, at) => shared[at] === most);
  }
}
