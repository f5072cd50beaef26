// Which shaders a name in a log may mean.
import { addTo, distinct } from "../../core/base/collections.js";
import { pathParts, sharedEnd } from "../../core/sources/paths.js";
import type { Shader } from "./shader.js";
import { STAGE_EXTENSIONS } from "./stages.js";

const BUILD_EXTENSIONS = ["spv", "spirv", "gz", "stripped", "dbg", "debug"];
const EXTENSIONS = [...BUILD_EXTENSIONS, ...STAGE_EXTENSIONS, "glsl", "hlsl", "slang", "wgsl", "cl"];

const baseName = (path: string): string => pathParts(path).at(-1) ?? "";
/** `blur:main` is the shader `blur`. */
const partsOf = (path: string): string[] => baseName(path).split(":")[0].toLowerCase().split(".");
const without = (path: string, extensions: string[]): string =>
  partsOf(path)
    .filter((part, at) => at === 0 || !extensions.includes(part))
    .join(".");
/** `bloom.up`, for `Bloom.up.comp.spv`. */
const stemOf = (path: string): string => without(path, EXTENSIONS);
const stageOf = (path: string): string | undefined =>
  partsOf(path).findLast((part, at) => at > 0 && STAGE_EXTENSIONS.includes(part));

export const isFileName = (name: string): boolean => stemOf(name) !== partsOf(name).join(".");

function stagesAgree(a: string, b: string): boolean {
  const [first, second] = [a, b].map(stageOf);
  return !first || !second || first === second;
}

/** Whether two names are the same, but for their folders, case and extensions. */
export const areAlike = (a: string, b: string): boolean => stemOf(a) === stemOf(b) && stagesAgree(a, b);

/** Whether a file's name shows it to be another of the shader's family, as `bloom.up.comp` does for `bloom.down.comp`. */
export function isSiblingOf({ names = [] }: Shader, file: string): boolean {
  return names.some((name) => partsOf(name)[0] === partsOf(file)[0] && !areAlike(name, file));
}

export class NameIndex {
  private readonly byBaseName = new Map<string, Shader[]>();
  /** From the surer way of naming a shader to the looser. */
  private readonly spellings = [(path: string): string => without(path, BUILD_EXTENSIONS), stemOf].map((spell) => ({
    spell,
    byName: new Map<string, Shader[]>(),
    bySource: new Map<string, Shader[]>(),
  }));
  private readonly byFamily = new Map<string, Shader[]>();

  constructor(shaders: Shader[]) {
    for (const shader of shaders) {
      const { names = [], sources = [] } = shader;
      for (const name of distinct(names.map(baseName))) addTo(this.byBaseName, name, shader);
      for (const { spell, byName, bySource } of this.spellings) {
        for (const name of distinct(names.map(spell))) addTo(byName, name, shader);
        for (const name of distinct(sources.map(spell))) addTo(bySource, name, shader);
      }
      for (const family of distinct(names.map((name) => partsOf(name)[0]))) addTo(this.byFamily, family, shader);
    }
  }

  called(name: string): Shader[] {
    const shaders = this.byBaseName.get(baseName(name)) ?? this.looselyCalled(name);
    if (shaders.length < 2) return shaders;
    const shared = shaders.map(({ names = [] }) => Math.max(0, ...names.map((each) => sharedEnd(each, name))));
    const most = shared.reduce((a, b) => Math.max(a, b), 0);
    return shaders.filter((_, at) => shared[at] === most);
  }

  private looselyCalled(name: string): Shader[] {
    const fits = ({ names = [], sources = [] }: Shader): boolean =>
      [...names, ...sources].every((each) => stagesAgree(each, name));
    // A name with no extension may be a variant's own. A source's name is that of all its variants.
    const lists = this.spellings.flatMap(({ spell, byName, bySource }) => {
      const [own, compiled] = [byName, bySource].map((index) => index.get(spell(name)) ?? []);
      return [isFileName(name) && !/\.spv$/i.test(name) ? distinct([...own, ...compiled]) : own, compiled];
    });
    const family = isFileName(name) ? [] : (this.byFamily.get(stemOf(name)) ?? []);
    return [...lists, family].find((list) => list.some(fits))?.filter(fits) ?? [];
  }

  /** A pipeline is often its shader's name and a suffix, as `matmul_f16_l` or `blur pipeline`. The longest name wins. */
  ofPipeline(name: string): Shader[] {
    for (let rest = name, cuts = 0; rest !== "" && cuts < 8; cuts++) {
      const shaders = this.called(rest);
      if (shaders.length > 0) return shaders;
      rest = rest.slice(0, Math.max(rest.search(/[\W_]+[^\W_]*$/), 0));
    }
    return [];
  }
}
