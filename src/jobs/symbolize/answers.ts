// Runs a log through all four steps, and says what each line means.
import { distinct } from "../../core/base/collections.js";
import { clip, isSpirvError } from "../../core/base/errors.js";
import type { SpirvModule } from "../../model/module.js";
import { describeLocation, hasDebugInfo, type LineQuoter } from "../text/describe.js";
import { type Choice, Chooser, type Fit, NO_FIT } from "./chooser.js";
import type { Clues, Mention } from "./clues.js";
import type { Tie } from "./handles.js";
import { type MessageLine, Messages } from "./messages.js";
import { locationsFor, noteOf, notesOn } from "./notes.js";
import { type ReportAnswer, ReportGroups } from "./report-groups.js";
import type { Report } from "./report-lines.js";
import type { MentionedLocation } from "./resolve.js";
import type { Shader } from "./shader.js";
import { ShaderSet } from "./shaders.js";
import type { Work } from "./work.js";

/** A shader that a message may be about. */
export interface Candidate {
  /** Its label. */
  shader: string;
  /** What the message would mean there. */
  locations: MentionedLocation[];
}

/** A line of a log, with what it mentions. */
export interface SymbolizedLine {
  /** As it was given. */
  text: string;
  /** Empty unless the shader is known. */
  locations: MentionedLocation[];
  /** The label of the shader that those are in, or whose hash the line has. */
  shader?: string;
  /** What ties the message to that shader. With "contents", it is only that the shader has what the message points at. */
  matchedBy?: Tie;
  /** Why the shader may be another, though it has what the message points at. */
  caveat?: string;
  /** Where several shaders fit: up to 17 of them. */
  candidates?: Candidate[];
  /** Why a line that points at an instruction has no location. */
  problem?: string;
  /** For a probe's report: how many there have been from its source line so far, this one included. */
  count?: number;
  /** Whether it is a part of a report that comes after many others from its source line, and so may be left out. */
  isRepeat?: true;
  /** The lines to print under it. They are safe for a terminal. */
  notes: string[];
}

/** Options for `LogSymbolizer`. */
export interface LogSymbolizerOptions {
  /** How to quote each module's source. By default, its embedded text is used. */
  quoter?: (module: SpirvModule) => LineQuoter;
  /** Called when a store's entry is damaged. The message that needed it gets that as its `problem`. */
  onDamage?: (error: Error) => void;
  /** @internal The caller does not read `notes`, so the costly ones are left out. */
  skipNotes?: boolean;
}

type Answer = Partial<SymbolizedLine>;

const MOST_NAMED = 17;

/** The message that is being answered. Its lines may come in several turns. */
interface Current {
  clues: Clues;
  /** How many clues it had when its shader was chosen. */
  clueCount: number;
  choice: Choice;
  /** spirv-val names an instruction, then prints it, and one note is enough. */
  noted: Set<string>;
}

/** Permutations of one shader often agree on what a message means, though not on where it lies in the module. */
function meaningOf({ resolution }: Fit, mention: Mention): string {
  return JSON.stringify(
    resolution.found.get(mention)?.map((location) => [describeLocation(location), location.access?.path]),
  );
}

function briefly({ shader, locations }: Candidate): string {
  const [place = "no line", ...rest] = locations.filter(hasDebugInfo).flatMap((each) => describeLocation(each));
  return `${shader}: ${[place, ...rest.map((text) => text.trim())].join(" ")}`;
}

function candidatesFor(
  { fits, doubt, isCut }: Choice,
  mentions: Mention[],
  evidence: Mention,
  skipNotes?: boolean,
): Answer {
  const candidates = fits.map((fit) => ({
    shader: fit.shader.label,
    locations: locationsFor(fit.resolution, mentions),
  }));
  // Much else in a log looks like an id.
  if (evidence.kind === "id" && !candidates.some(({ locations }) => locations.some(hasDebugInfo))) return {};
  const problem = doubt
    ? `${doubt}, so this may only look like`
    : `this fits ${isCut ? "at least " : ""}${fits.length} shaders`;
  return { candidates, problem, notes: skipNotes ? [] : noteOf(`${problem}:`, ...candidates.map(briefly)) };
}

export class Answers {
  readonly messages = new Messages();
  private readonly set: ShaderSet;
  private readonly chooser: Chooser;
  readonly reports: ReportGroups;
  private current?: Current;
  private lastReport?: { report: Report; answer: ReportAnswer };

  /** With `isVouchedFor`, the caller knows that the log is about the one shader, so the notes do not name it. */
  constructor(
    private readonly shaders: Shader[],
    private readonly options: LogSymbolizerOptions,
    private readonly isVouchedFor = false,
  ) {
    const set = new ShaderSet(shaders);
    this.set = set;
    this.chooser = new Chooser(set);
    this.reports = new ReportGroups(set, (module) => this.quoterOf(module));
  }

  *to(lines: MessageLine[]): Work<SymbolizedLine[]> {
    const answered: SymbolizedLine[] = [];
    for (const { text, mentions, report, loneKeys = [] } of lines) {
      let line: SymbolizedLine = report
        ? yield* this.ofReport(text, report)
        : { text, locations: [], notes: [], ...this.ofHashes(loneKeys), ...this.reports.noticeOf(text) };
      for (const [clues, each] of mentions) {
        if (clues.of("new run").length > 0) this.chooser.forgetHandles();
        if (each.length === 0) continue;
        const { locations = [], notes = [], ...rest } = this.describe(yield* this.choose(clues), each);
        line = { text, locations: [...line.locations, ...locations], notes: [...line.notes, ...notes], ...rest };
      }
      answered.push(line);
    }
    return answered;
  }

  private *ofReport(text: string, report: Report): Work<SymbolizedLine> {
    if (this.lastReport?.report !== report) this.lastReport = { report, answer: yield* this.reports.answer(report) };
    const { answer } = this.lastReport;
    return text === report.text ? { text, ...answer } : { text, locations: [], notes: [], isRepeat: answer.isRepeat };
  }

  /** The log of a hang or a fault may have nothing but the shader's hash. */
  private ofHashes(keys: string[]): Answer {
    const shaders = distinct(keys.flatMap((key) => this.set.withKey(key))).slice(0, MOST_NAMED);
    const [first, ...rest] = shaders.map(({ label, sources = [] }) =>
      sources.length > 0 ? `${label}, compiled from ${sources.slice(0, MOST_NAMED).join(", ")}` : label,
    );
    if (first === undefined) return {};
    if (rest.length === 0) return { shader: shaders[0].label, matchedBy: "hash", notes: noteOf(`this is ${first}`) };
    const candidates = shaders.map(({ label }) => ({ shader: label, locations: [] }));
    return { candidates, matchedBy: "hash", notes: noteOf("this names:", first, ...rest) };
  }

  private quoterOf(module: SpirvModule): LineQuoter {
    return this.options.quoter?.(module) ?? ((file, line) => module.sourceLine(file, line));
  }

  private *choose(clues: Clues): Work<Current> {
    const earlier = this.current?.clues === clues ? this.current : undefined;
    if (earlier?.clueCount === clues.count) return earlier;
    let choice: Choice;
    try {
      choice = yield* this.chooser.choose(clues);
    } catch (error) {
      if (!isSpirvError(error, "bad-store")) throw error;
      this.options.onDamage?.(error);
      choice = { ...NO_FIT, absence: error.message };
    }
    this.current = { clues, clueCount: clues.count, choice, noted: earlier?.noted ?? new Set() };
    return this.current;
  }

  private describe({ clues, choice, noted }: Current, mentions: Mention[]): Answer {
    const { fits, possible, isCut, tie, doubt, unknownName, absence } = choice;
    const { evidence } = clues;
    const { skipNotes } = this.options;
    const isShown = clues.of("source").some((source) => source.isShown);
    if (isShown && evidence.kind === "binding") return {};
    const isMain = mentions.some((mention) => mention === evidence || mention.kind === "quote");
    if (fits.length === 0) {
      const problem = isCut
        ? `this fits about ${possible.length} shaders; a debug-utils name would say which`
        : absence;
      return isMain && problem && !isShown ? { problem, notes: noteOf(problem) } : {};
    }
    const differs = (mention: Mention): boolean => new Set(fits.map((fit) => meaningOf(fit, mention))).size > 1;
    if (isCut || doubt || (fits.length > 1 && clues.mentions.some(differs)))
      return isMain && !isShown ? candidatesFor(choice, mentions, evidence, skipNotes) : {};

    const [{ shader, resolution }] = fits;
    const { module } = resolution;
    const locations = locationsFor(resolution, mentions);
    if (locations.length === 0) return {};
    const caveat =
      unknownName === undefined || this.isVouchedFor
        ? undefined
        : `no shader that was given is called ${clip(unknownName, 200)}`;
    const answer = { locations, shader: shader.label, matchedBy: tie, ...(caveat && { caveat }) };
    if (skipNotes) return answer;
    const others =
      fits.length > 1 ? `, or ${fits.length === 2 ? fits[1].shader.label : `${fits.length - 1} more like it`}` : "";
    const isByText = tie === "contents" && evidence.kind === "quote";
    const where = `in ${shader.label}${others}${isByText ? ", matched only by the instruction's text" : ""}${caveat ? `, though ${caveat}` : ""}`;
    const namesShader = !this.isVouchedFor && (this.shaders.length > 1 || isByText || !!caveat);
    const isBare = isMain && evidence.kind !== "id" && !locations.some(hasDebugInfo) && !this.isVouchedFor;
    const notes = isBare
      ? noteOf(`${where}, which has no line for it`)
      : notesOn(resolution, noted, mentions, this.quoterOf(module), namesShader ? where : undefined);
    return { ...answer, notes };
  }
}
