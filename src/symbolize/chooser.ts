// Which shader a message is about.
import { clip } from "../base/errors.js";
import type { Clues } from "./clues.js";
import { mayHold, printsOf } from "./fingerprints.js";
import { evidenceOf, type Resolution, resolve, subjectOf } from "./resolve.js";
import type { Shader, ShaderSet } from "./shaders.js";

export interface Fit {
  shader: Shader;
  resolution: Resolution;
}

export interface Choice {
  fits: Fit[];
  /** The search stopped early, so more may fit. */
  isCut: boolean;
  /** Something speaks against even a lone fit. */
  isDoubtful: boolean;
  /** What to say if none fits; null for nothing. */
  absence: string | null;
}

const MOST_FITS = 16;
/** Among more than this, a bare `%name` is too weak a clue to be worth opening them all. */
const MOST_TRIED_FOR_A_NAME = 64;
const MOST_REMEMBERED = 200_000;
const SHADER_FILE = /\.(spv|vert|frag|comp|geom|tesc|tese|mesh|task|glsl|hlsl|slang|wgsl)$/i;

/** None for a message about several shaders. A pipeline has one shader for each stage. */
function handlesOf({ modules, internalIds, pipelines, stage }: Clues): string[] {
  if (modules.size > 1) return [];
  const ofStage = stage && pipelines.size === 1 ? [`pipeline ${[...pipelines]} ${stage}`] : [];
  return [
    ...Array.from(modules, (each) => `module ${each}`),
    ...Array.from(internalIds, (each) => `id ${each}`),
    ...ofStage,
  ];
}

function remember<T>(memory: Map<string, T>, key: string, value: T): void {
  if (memory.size >= MOST_REMEMBERED) memory.clear();
  memory.set(key, value);
}

export class Chooser {
  /** What earlier messages showed that each handle may be. Empty for one that is none of ours. */
  private readonly byHandle = new Map<string, Shader[]>();
  /** The result of each search of them all, since a log repeats itself. */
  private readonly searched = new Map<string, Shader[]>();

  constructor(private readonly shaders: ShaderSet) {}

  /** Another run of the program uses the same handles for other shaders. */
  forgetHandles(): void {
    this.byHandle.clear();
  }

  async choose(clues: Clues): Promise<Choice> {
    const { all } = this.shaders;
    const isQuote = evidenceOf(clues).kind === "quote";
    const subject = subjectOf(evidenceOf(clues));
    const handles = handlesOf(clues);
    const known = handles.map((handle) => this.byHandle.get(handle)).find(Boolean);
    const named = this.shaders.namedIn(clues);
    const stranger = named || isQuote ? undefined : clues.names.find((name) => SHADER_FILE.test(name));
    const listOf = (shaders: Shader[]): string =>
      shaders.length === 1
        ? shaders[0].label
        : `any of the ${shaders.length} shaders${shaders === all ? "" : " that it can be about"}`;
    if (!isQuote && !named && (known ? known.length === 0 : stranger !== undefined)) {
      const absence =
        subject &&
        `this is about ${stranger === undefined ? "a shader that" : `${clip(stranger)}, which`} was not given`;
      return { fits: [], isCut: false, isDoubtful: false, absence };
    }

    const likely = known?.filter((shader) => !named || named.includes(shader)) ?? [];
    let pool = likely.length > 0 ? likely : (named ?? all);
    let fits = await this.search(pool, clues);
    // An instruction is better evidence than a handle, which may have been used again.
    if (fits.length === 0 && isQuote && pool === likely) {
      pool = named ?? all;
      fits = await this.search(pool, clues);
    }
    const isCut = fits.length > MOST_FITS;
    const isDoubtful = !named && known?.length === 0;
    const isNews = !isCut && !isDoubtful && (fits.length > 0 || isQuote);
    for (const handle of isNews ? handles : [])
      remember(
        this.byHandle,
        handle,
        fits.map(({ shader }) => shader),
      );
    return { fits, isCut, isDoubtful, absence: subject && `${subject} is not in ${listOf(pool)}` };
  }

  private async search(pool: Shader[], clues: Clues): Promise<Fit[]> {
    if (pool !== this.shaders.all || pool.length === 1) return this.fitsAmong(pool, clues);
    const evidence = evidenceOf(clues);
    if (evidence.kind === "id" && /\D/.test(evidence.name) && pool.length > MOST_TRIED_FOR_A_NAME) return [];
    const key = JSON.stringify([clues.mentions, clues.opcodes, clues.stage]);
    const fits = await this.fitsAmong(this.searched.get(key) ?? pool, clues);
    if (key.length < 1024)
      remember(
        this.searched,
        key,
        fits.map(({ shader }) => shader),
      );
    return fits;
  }

  /** Those that agree with every clue or, if none does, the rest. */
  private async fitsAmong(pool: Shader[], clues: Clues): Promise<Fit[]> {
    const prints = printsOf(evidenceOf(clues));
    const agreeing: Fit[] = [];
    const others: Fit[] = [];
    for (const shader of pool.filter(({ filter }) => !filter || prints.every((print) => mayHold(filter, print)))) {
      const resolution = resolve(await this.shaders.open(shader), clues);
      if (resolution && (resolution.agrees || others.length <= MOST_FITS))
        (resolution.agrees ? agreeing : others).push({ shader, resolution });
      if (agreeing.length > MOST_FITS) break;
    }
    return agreeing.length > 0 ? agreeing : others;
  }
}
