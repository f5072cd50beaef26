// Which shader a message is about.
import { clip } from "../base/errors.js";
import type { Clues } from "./clues.js";
import { mayHold, printsOf } from "./fingerprints.js";
import { Memory } from "./memory.js";
import { evidenceOf, isResource, type Resolution, resolve, subjectOf } from "./resolve.js";
import type { Shader, ShaderSet } from "./shaders.js";

export interface Fit {
  shader: Shader;
  resolution: Resolution;
}

interface Search {
  fits: Fit[];
  /** Every shader that has not been ruled out. */
  possible: Shader[];
  /** The search stopped early, so more may fit. With no `fits`, the filters alone showed that too many do. */
  isCut: boolean;
}

export interface Choice extends Search {
  /** What speaks against even a lone fit. */
  doubt?: string;
  /** What the message calls its shader, if that is none of these. */
  unknownName?: string;
  /** What to say if none fits; null for nothing. */
  absence: string | null;
}

export const NO_FIT: Choice = { fits: [], possible: [], isCut: false, absence: null };

const MOST_FITS = 16;
/** Among more than this, a bare `%name` is too weak a clue to be worth opening them all. */
const MOST_TRIED_FOR_A_NAME = 64;
/** A filter errs once in a thousand times, so when more than this pass, more than `MOST_FITS` truly fit. */
const crowdAmong = (count: number): number => 4 * MOST_FITS + count / 200;
const LONGEST_KEY = 1024;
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

export class Chooser {
  /** What earlier messages showed that each handle may be. Empty for one that is none of ours. */
  private byHandle = new Memory();
  /** The result of each search of them all, since a log repeats itself. */
  private readonly searched = new Memory();

  constructor(private readonly shaders: ShaderSet) {}

  /** Another run of the program uses the same handles for other shaders. */
  forgetHandles(): void {
    this.byHandle = new Memory();
  }

  async choose(clues: Clues): Promise<Choice> {
    const { all } = this.shaders;
    const evidence = evidenceOf(clues);
    const isQuote = evidence.kind === "quote";
    const subject = subjectOf(evidence);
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
      return { ...NO_FIT, absence };
    }

    const likely = known?.filter((shader) => !named || named.includes(shader)) ?? [];
    let pool = likely.length > 0 ? likely : (named ?? all);
    let found = await this.search(pool, clues);
    // An instruction is better evidence than a handle, which may have been used again.
    if (found.possible.length === 0 && isQuote && pool === likely) {
      pool = named ?? all;
      found = await this.search(pool, clues);
    }
    const isUnknown = !named && known?.length === 0;
    // A position may have been counted in another form of the module, so its absence rules nothing out.
    const isNews = !isUnknown && (isQuote || isResource(evidence) || (found.fits.length > 0 && !found.isCut));
    for (const handle of isNews ? handles : []) this.byHandle.set(handle, found.possible);
    const unknownName = named ? undefined : clues.names[0];
    const isOtherOpcode = evidence.kind === "offset" && found.fits[0]?.resolution.agrees === false;
    const doubt = isUnknown
      ? "an earlier message about this shader fitted none that was given"
      : isOtherOpcode
        ? "the message names another opcode than is at that byte"
        : undefined;
    return { ...found, doubt, unknownName, absence: subject && `${subject} is not in ${listOf(pool)}` };
  }

  private async search(pool: Shader[], clues: Clues): Promise<Search> {
    const evidence = evidenceOf(clues);
    const isOfAll = pool === this.shaders.all && pool.length > 1;
    if (evidence.kind === "id" && /\D/.test(evidence.name) && pool.length > MOST_TRIED_FOR_A_NAME) return NO_FIT;
    const key = isOfAll ? JSON.stringify([clues.mentions, clues.opcodes, clues.stage]) : "";
    const { prints, areExact } = printsOf(evidence);
    const passing =
      this.searched.get(key) ?? pool.filter(({ filter }) => !filter || prints.every((print) => mayHold(filter, print)));
    const isCrowd =
      areExact && passing.length > crowdAmong(pool.length) && passing.every(({ filter }) => filter?.length);
    const fits = isCrowd ? [] : await this.fitsAmong(passing, clues);
    const isCut = isCrowd || fits.length > MOST_FITS;
    const possible = isCut ? passing : fits.map(({ shader }) => shader);
    if (isOfAll && key.length < LONGEST_KEY) this.searched.set(key, possible);
    return { fits, possible, isCut };
  }

  /** Those that agree with every clue or, if none does, the rest. */
  private async fitsAmong(pool: Shader[], clues: Clues): Promise<Fit[]> {
    const agreeing: Fit[] = [];
    const others: Fit[] = [];
    for (const listed of pool) {
      for (const shader of await this.shaders.buildsOf(listed)) {
        const resolution = resolve(await this.shaders.open(shader), clues);
        if (resolution && (resolution.agrees || others.length <= MOST_FITS))
          (resolution.agrees ? agreeing : others).push({ shader, resolution });
      }
      if (agreeing.length > MOST_FITS) break;
    }
    return agreeing.length > 0 ? agreeing : others;
  }
}
