// The shaders that a log may be about. Each is opened only when a message could mean it.

import { fromBase64 } from "../../core/base/bytes.js";
import { addTo, distinct } from "../../core/base/collections.js";
import { isSpirvError } from "../../core/base/errors.js";
import { chooseModule } from "../../model/choose-module.js";
import { decodeSync } from "../../model/decode/decode-sync.js";
import { entryLabel, keysOf } from "../../symbols/store/entry.js";
import { type Claim, StoreSearch } from "../../symbols/store/search.js";
import type { SymbolStore } from "../../symbols/store/symbol-store.js";
import type { Clues } from "./clues.js";
import type { Known } from "./handles.js";
import { NameIndex } from "./names.js";
import { QuotedInstructions } from "./quotes.js";
import type { OpenShader } from "./resolve.js";
import type { Shader } from "./shader.js";
import { ModuleStages } from "./stages.js";
import { type Work, wait } from "./work.js";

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
/** Enough for a large program to have no shader opened twice. That many small ones take about 1.5 GiB. */
const [MOST_OPEN, MOST_OPEN_BYTES] = [12_000, 2 ** 28];

export class ShaderSet {
  readonly names: NameIndex;
  private readonly byKey = new Map<string, Shader[]>();
  /** The least recently used comes first. */
  private readonly opened = new Map<Shader, OpenShader>();
  private readonly builds = new Map<Shader, Shader[]>();
  private openBytes = 0;

  constructor(readonly all: Shader[]) {
    this.names = new NameIndex(all);
    for (const shader of all)
      for (const start of new Set(shader.keys?.map((key) => key.slice(0, KEY_START)))) addTo(this.byKey, start, shader);
  }

  withKey(key: string): Shader[] {
    const alike = this.byKey.get(key.slice(0, KEY_START)) ?? [];
    return alike.filter(({ keys }) => keys?.some((each) => each.startsWith(key)));
  }

  /** Those that a message names by hash, or else by the name of its module; undefined if it names none of these. */
  namedIn(clues: Clues): Known | undefined {
    const hashed = clues.of("key").flatMap(({ key }) => (key === null ? [] : this.withKey(key)));
    const shaders = distinct(hashed.length > 0 ? hashed : clues.moduleNames.flatMap((name) => this.names.called(name)));
    return shaders.length > 0 ? { shaders, tie: hashed.length > 0 ? "hash" : "name" } : undefined;
  }

  /** The shader itself, unless a store has several builds of it. */
  *buildsOf(shader: Shader): Work<Shader[]> {
    if (!shader.builds) return [shader];
    try {
      if (!this.builds.has(shader)) yield* this.open(shader);
    } catch (error) {
      if (!isSpirvError(error, "ambiguous-key")) throw error;
      const builds = yield* wait(shader.builds());
      if (builds.length < 2) throw error;
      this.builds.set(shader, builds);
    }
    return this.builds.get(shader) ?? [shader];
  }

  *open(shader: Shader): Work<OpenShader> {
    const { opened } = this;
    let open = opened.get(shader);
    if (!open) {
      const module = yield* wait(shader.open());
      const { code } = module.resolver;
      open = { module, quoted: new QuotedInstructions(code), stages: new ModuleStages(code) };
      this.openBytes += module.byteLength;
    }
    opened.delete(shader);
    for (const [oldest, { module }] of opened) {
      if (opened.size < MOST_OPEN && this.openBytes <= MOST_OPEN_BYTES) break;
      opened.delete(oldest);
      this.openBytes -= module.byteLength;
    }
    opened.set(shader, open);
    return open;
  }
}
