// Step 4: chooses the shader that a message is about. Any clue can rule a shader out.

import { clip } from "../../core/base/errors.js";
import { type Clues, isResource } from "./clues.js";
import { mayHold, printsOf, probesOf } from "./fingerprints.js";
import { Handles, handleIn, type Known, type Tie } from "./handles.js";
import { Memory } from "./memory.js";
import { areAlike, isFileName, isSiblingOf } from "./names.js";
import { type Resolution, resolve, subjectOf } from "./resolve.js";
import type { Shader } from "./shader.js";
import type { ShaderSet } from "./shaders.js";
import type { Work } from "./work.js";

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
  tie: Tie;
  /** What speaks against even a lone fit. */
  doubt?: string;
  /** What the message calls its shader, if that is none of these. */
  unknownName?: string;
  /** What to say if none fits; null for nothing. */
  absence: string | null;
}

export const NO_FIT: Choice = { fits: [], possible: [], isCut: false, tie: "contents", absence: null };

const MOST_FITS = 16;
/** Among more than this, a bare `%name` is too weak a clue to be worth opening them all. */
const MOST_TRIED_FOR_A_NAME = 64;
/** A filter errs once in a thousand times, so when more than this pass, more than `MOST_FITS` truly fit. */
const crowdAmong = (count: number): number => 4 * MOST_FITS + count / 200;
const LONGEST_KEY = 1024;

const within = (shaders: Shader[], others?: Shader[]): Shader[] => {
  if (others?.length === 0) return others;
  const allowed = others && new Set(others);
  return allowed ? shaders.filter((shader) => allowed.has(shader)) : shaders;
};

export class Chooser {
  private handles = new Handles();
  /** The result of each search of them all, since a log repeats itself. */
  private readonly searched = new Memory<{ shaders: Shader[] }>();

  constructor(private readonly shaders: ShaderSet) {}

  /** Another run of the program uses the same handles for other shaders. */
  forgetHandles(): void {
    this.handles = new Handles();
  }

  *choose(clues: Clues): Work<Choice> {
    const { evidence, moduleNames, pipelineNames } = clues;
    const isQuote = evidence.kind === "quote";
    const subject = subjectOf(evidence);
    const handle = handleIn(clues);
    const known = this.handles.recall(handle);
    const named = this.shaders.namedIn(clues);
    const hasNames = this.shaders.all.some(({ names }) => names?.length);
    const stranger = named || !hasNames ? undefined : moduleNames.find(isFileName);
    const notGiven =
      subject && `this is about ${stranger === undefined ? "a shader that" : `${clip(stranger)}, which`} was not given`;
    if (!isQuote && !named && (known ? known.shaders.length === 0 : stranger !== undefined))
      return { ...NO_FIT, absence: notGiven };

    const needsHash = !named && clues.of("key").some(({ isRequired }) => isRequired);
    const mayHaveHash = needsHash ? this.shaders.all.filter(({ keys }) => !keys?.length) : this.shaders.all;
    if (mayHaveHash.length === 0) return { ...NO_FIT, absence: notGiven };

    // If `blur_h.spv` was given, an unknown `blur_v.spv` is no new name for it. Any other shader may have been renamed.
    const kin = stranger === undefined ? [] : this.shaders.all.filter((shader) => isSiblingOf(shader, stranger));
    const rest = kin.length > 0 ? mayHaveHash.filter((shader) => !kin.includes(shader)) : mayHaveHash;
    const allowed: Known = named ?? { shaders: rest, tie: "contents" };
    const ofPipeline = within(
      pipelineNames.flatMap((name) => this.shaders.names.ofPipeline(name)),
      named?.shaders,
    );
    const remembered = within(known?.shaders ?? [], named?.shaders);
    // From the narrowest. An instruction is better evidence than a handle, which may have been used again.
    const pools: Known[] = [
      { shaders: within(remembered, ofPipeline), tie: named?.tie ?? "pipeline" },
      { shaders: remembered, tie: named?.tie ?? known?.tie ?? "contents" },
      ...(remembered.length > 0 && !isQuote ? [] : [{ shaders: ofPipeline, tie: named?.tie ?? "pipeline" }, allowed]),
    ];
    let [pool, found]: [Known, Search] = [allowed, NO_FIT];
    for (const each of pools.filter(({ shaders }) => shaders.length > 0)) {
      [pool, found] = [each, yield* this.search(each.shaders, clues)];
      if (found.possible.length > 0) break;
    }
    const { fits, possible, isCut } = found;
    const isUnknown = !named && known?.shaders.length === 0;
    const isCalled = (name: string): boolean =>
      fits.some(({ resolution }) => resolution.module.units.some(({ file }) => file && areAlike(file, name)));
    const tie =
      pool.tie !== "contents"
        ? pool.tie
        : moduleNames.some(isCalled)
          ? "name"
          : clues.of("source").some(({ file }) => file)
            ? "source"
            : "contents";
    // A position may have been counted in another form of the module, so its absence rules nothing out.
    if (!isUnknown && (isQuote || isResource(evidence) || (fits.length > 0 && !isCut)))
      this.handles.remember(handle, { shaders: possible, tie });

    const isOtherOpcode = evidence.kind === "offset" && fits[0]?.resolution.agrees === false;
    const doubts = [
      isUnknown && "an earlier message about this shader fitted none that was given",
      isOtherOpcode && "the message names another opcode than is at that byte",
      tie === "contents" &&
        (yield* this.hasStage(ofPipeline, clues)) &&
        `${this.listOf(ofPipeline)}, after which the pipeline is named, lacks it`,
    ];
    const unknownName =
      tie === "contents" ? (moduleNames[0] ?? (ofPipeline.length > 0 ? undefined : pipelineNames[0])) : undefined;
    const absence = kin.length > 0 ? notGiven : subject && `${subject} is not in ${this.listOf(pool.shaders)}`;
    const doubt = doubts.find((each) => typeof each === "string");
    return { fits, possible, isCut, tie, doubt, unknownName, absence };
  }

  private listOf(shaders: Shader[]): string {
    if (shaders.length === 1) return shaders[0].label;
    return `any of the ${shaders.length} shaders${shaders === this.shaders.all ? "" : " that it can be about"}`;
  }

  /** A pipeline may be named after one of its shaders, and the message be about another stage. */
  private *hasStage(shaders: Shader[], clues: Clues): Work<boolean> {
    for (const listed of shaders.slice(0, MOST_FITS))
      for (const shader of yield* this.shaders.buildsOf(listed))
        if ((yield* this.shaders.open(shader)).stages.mayBeAmong(clues.models)) return true;
    return false;
  }

  private *search(pool: Shader[], clues: Clues): Work<Search> {
    const { evidence } = clues;
    const isOfAll = pool === this.shaders.all && pool.length > 1;
    if (evidence.kind === "id" && /\D/.test(evidence.name) && pool.length > MOST_TRIED_FOR_A_NAME) return NO_FIT;
    const key = isOfAll
      ? JSON.stringify([clues.mentions, clues.of("opcode"), clues.models, clues.of("source"), clues.of("variable")])
      : "";
    const { prints, areExact } = printsOf(evidence);
    const probes = probesOf(prints);
    const passing = this.searched.get(key)?.shaders ?? pool.filter(({ filter }) => !filter || mayHold(filter, probes));
    const isCrowd =
      areExact && passing.length > crowdAmong(pool.length) && passing.every(({ filter }) => filter?.length);
    const fits = isCrowd ? [] : yield* this.fitsAmong(passing, clues);
    const isCut = isCrowd || fits.length > MOST_FITS;
    const possible = isCut ? passing : fits.map(({ shader }) => shader);
    if (isOfAll && key.length < LONGEST_KEY) this.searched.set(key, { shaders: possible });
    return { fits, possible, isCut };
  }

  /** Those that agree with every clue or, if none does, the rest. */
  private *fitsAmong(pool: Shader[], clues: Clues): Work<Fit[]> {
    const agreeing: Fit[] = [];
    const others: Fit[] = [];
    for (const listed of pool) {
      for (const shader of yield* this.shaders.buildsOf(listed)) {
        const resolution = resolve(yield* this.shaders.open(shader), clues);
        if (resolution && (resolution.agrees || others.length <= MOST_FITS))
          (resolution.agrees ? agreeing : others).push({ shader, resolution });
      }
      if (agreeing.length > MOST_FITS) break;
    }
    return agreeing.length > 0 ? agreeing : others;
  }
}
