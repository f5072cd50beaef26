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

/** What points to a message's shader, before any shader is opened. */
interface Leads {
  /** By its name or hash. */
  named?: Known;
  /** From earlier messages with the same handle. */
  known?: Known;
  ofPipeline: Shader[];
  /** A file's name that no shader has. That shader may have been renamed. */
  stranger?: string;
  /** Those that it cannot be a new name of: if `blur_h.spv` was given, it is not the unknown `blur_v.spv`. */
  kin: Shader[];
}

const isOfUnknown = ({ named, known }: Leads): boolean => !named && known?.shaders.length === 0;

function notGivenText({ evidence }: Clues, { stranger }: Leads): string | null {
  const subject = subjectOf(evidence);
  return (
    subject && `this is about ${stranger === undefined ? "a shader that" : `${clip(stranger)}, which`} was not given`
  );
}

/** Where to look, from the narrowest. A quoted instruction is better evidence than a handle, which may have been used again. */
function poolsOf({ evidence }: Clues, { named, known, ofPipeline }: Leads, allowed: Known): Known[] {
  const remembered = within(known?.shaders ?? [], named?.shaders);
  const byHandle: Known[] = [
    { shaders: within(remembered, ofPipeline), tie: named?.tie ?? "pipeline" },
    { shaders: remembered, tie: named?.tie ?? known?.tie ?? "contents" },
  ];
  if (remembered.length > 0 && evidence.kind !== "quote") return byHandle;
  return [...byHandle, { shaders: ofPipeline, tie: named?.tie ?? "pipeline" }, allowed];
}

/** For shaders that were found by their contents: whether the message also names their source. */
function tieOf(fits: Fit[], clues: Clues): Tie {
  const isCalled = (name: string): boolean =>
    fits.some(({ resolution }) => resolution.module.units.some(({ file }) => file && areAlike(file, name)));
  if (clues.moduleNames.some(isCalled)) return "name";
  return clues.of("source").some(({ file }) => file) ? "source" : "contents";
}

/** A position may have been counted in another form of the module, so its absence rules nothing out. */
const isConclusive = ({ fits, isCut }: Search, { evidence }: Clues): boolean =>
  evidence.kind === "quote" || isResource(evidence) || (fits.length > 0 && !isCut);

const unknownNameIn = ({ moduleNames, pipelineNames }: Clues, { ofPipeline }: Leads): string | undefined =>
  moduleNames[0] ?? (ofPipeline.length > 0 ? undefined : pipelineNames[0]);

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
    const leads = this.leadsIn(clues);
    const allowed = this.allowedBy(clues, leads);
    if (!allowed) return { ...NO_FIT, absence: notGivenText(clues, leads) };
    const [pool, found] = yield* this.firstToFit(poolsOf(clues, leads, allowed), clues);
    const tie = pool.tie === "contents" ? tieOf(found.fits, clues) : pool.tie;
    if (!isOfUnknown(leads) && isConclusive(found, clues))
      this.handles.remember(handleIn(clues), { shaders: found.possible, tie });
    const subject = subjectOf(clues.evidence);
    return {
      ...found,
      tie,
      doubt: yield* this.doubtOf(found, tie, clues, leads),
      unknownName: tie === "contents" ? unknownNameIn(clues, leads) : undefined,
      absence:
        leads.kin.length > 0
          ? notGivenText(clues, leads)
          : subject && `${subject} is not in ${this.listOf(pool.shaders)}`,
    };
  }

  private leadsIn(clues: Clues): Leads {
    const { all, names } = this.shaders;
    const named = this.shaders.namedIn(clues);
    const stranger = named || !all.some((each) => each.names?.length) ? undefined : clues.moduleNames.find(isFileName);
    return {
      named,
      known: this.handles.recall(handleIn(clues)),
      ofPipeline: within(
        clues.pipelineNames.flatMap((name) => names.ofPipeline(name)),
        named?.shaders,
      ),
      stranger,
      kin: stranger === undefined ? [] : all.filter((shader) => isSiblingOf(shader, stranger)),
    };
  }

  /** Undefined if the message's names or hash rule out every shader. A quoted instruction outweighs a strange name. */
  private allowedBy(clues: Clues, { named, known, stranger, kin }: Leads): Known | undefined {
    if (named) return named;
    const isOfAnother = known ? known.shaders.length === 0 : stranger !== undefined;
    if (isOfAnother && clues.evidence.kind !== "quote") return undefined;
    const { all } = this.shaders;
    const needsHash = clues.of("key").some(({ isRequired }) => isRequired);
    const unhashed = needsHash ? all.filter(({ keys }) => !keys?.length) : all;
    if (unhashed.length === 0) return undefined;
    return { shaders: kin.length > 0 ? unhashed.filter((shader) => !kin.includes(shader)) : unhashed, tie: "contents" };
  }

  /** If none has a shader that may fit, this gives the last that has any shaders. */
  private *firstToFit(pools: Known[], clues: Clues): Work<[Known, Search]> {
    let result: [Known, Search] = [pools[pools.length - 1], NO_FIT];
    for (const pool of pools.filter(({ shaders }) => shaders.length > 0)) {
      result = [pool, yield* this.search(pool.shaders, clues)];
      if (result[1].possible.length > 0) break;
    }
    return result;
  }

  private *doubtOf({ fits }: Search, tie: Tie, clues: Clues, leads: Leads): Work<string | undefined> {
    if (isOfUnknown(leads)) return "an earlier message about this shader fitted none that was given";
    if (clues.evidence.kind === "offset" && fits[0]?.resolution.agrees === false)
      return "the message names another opcode than is at that byte";
    if (tie === "contents" && (yield* this.hasStage(leads.ofPipeline, clues)))
      return `${this.listOf(leads.ofPipeline)}, after which the pipeline is named, lacks it`;
    return undefined;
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
