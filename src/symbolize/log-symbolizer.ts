import { clip, isSpirvError } from "../base/errors.js";
import type { SpirvModule } from "../index.js";
import { describeLocation, hasDebugInfo, type LineQuoter } from "../reports/describe.js";
import { type Choice, Chooser, type Fit, NO_FIT } from "./chooser.js";
import type { Clues, Mention } from "./clues.js";
import { Messages, type Passage } from "./messages.js";
import { locationsFor, noteOf, notesOn } from "./notes.js";
import { evidenceOf, type MentionedLocation } from "./resolve.js";
import { type Shader, ShaderSet } from "./shaders.js";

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
  /** The label of the shader that those are in. */
  shader?: string;
  /** Why the shader may be another, though it has what the message points at. */
  caveat?: string;
  /** Where several shaders fit: up to 17 of them. */
  candidates?: Candidate[];
  /** Why a line that points at an instruction has no location. */
  problem?: string;
  /** The lines to print under it. They are safe for a terminal. */
  notes: string[];
}

/** Options for `LogSymbolizer`. */
export interface LogSymbolizerOptions {
  /** How to quote each module's source. By default, its embedded text is used. */
  quoter?: (module: SpirvModule) => LineQuoter;
  /** Called when a store's entry is damaged. The message that needed it gets that as its `problem`. */
  onDamage?: (error: Error) => void;
}

const NEW_RUN = /\bvkCreate(?:Instance|Device)\(\)/;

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

/** Adds locations to the log of a program with many shaders, giving each message its own. */
export class LogSymbolizer {
  readonly #messages = new Messages();
  readonly #chooser: Chooser;
  readonly #namesShaders: boolean;
  readonly #options: LogSymbolizerOptions;

  /** `shadersIn` and `shadersUnder` list those of a store or a folder. */
  constructor(shaders: Shader[], options: LogSymbolizerOptions = {}) {
    this.#chooser = new Chooser(new ShaderSet(shaders));
    this.#namesShaders = shaders.length > 1;
    this.#options = options;
  }

  /** Whether some lines are waiting for the rest of their message. */
  get isHolding(): boolean {
    return this.#messages.isHolding;
  }

  /** Takes the next lines, without their line ends, and gives those that are ready, in order. Await each call before the next. */
  async add(lines: Iterable<string>): Promise<SymbolizedLine[]> {
    return this.#answer(Array.from(lines, (line) => [...this.#messages.add(line)]).flat());
  }

  /** Gives the lines that are held: at the end of the log, or when a running program falls silent. */
  flush(): Promise<SymbolizedLine[]> {
    return this.#answer([...this.#messages.release()]);
  }

  async #answer(passages: Passage[]): Promise<SymbolizedLine[]> {
    const answered: SymbolizedLine[] = [];
    for (const { clues, lines } of passages) {
      if (lines.some(({ text }) => NEW_RUN.test(text))) this.#chooser.forgetHandles();
      const choice = lines.some(({ mentions }) => mentions.length > 0) ? await this.#choose(clues) : null;
      for (const { text, mentions } of lines) {
        const answer = choice && mentions.length > 0 ? this.#describe(choice, clues, mentions) : {};
        answered.push({ text, locations: [], notes: [], ...answer });
      }
    }
    return answered;
  }

  async #choose(clues: Clues): Promise<Choice> {
    try {
      return await this.#chooser.choose(clues);
    } catch (error) {
      if (!isSpirvError(error, "bad-store")) throw error;
      this.#options.onDamage?.(error);
      return { ...NO_FIT, absence: error.message };
    }
  }

  #describe(choice: Choice, clues: Clues, mentions: Mention[]): Partial<SymbolizedLine> {
    const { fits, possible, isCut, doubt, unknownName, absence } = choice;
    const evidence = evidenceOf(clues);
    const isMain = mentions.includes(evidence);
    if (fits.length === 0) {
      const problem = isCut
        ? `this fits about ${possible.length} shaders; a debug-utils name would say which`
        : absence;
      return isMain && problem ? { problem, notes: noteOf(problem) } : {};
    }
    const [{ shader, resolution }] = fits;
    const areAlike =
      fits.length === 1 || clues.mentions.every((each) => new Set(fits.map((fit) => meaningOf(fit, each))).size === 1);
    if (isCut || doubt || !areAlike) {
      if (!isMain || clues.isLocated) return {};
      const candidates = fits.map((fit) => ({
        shader: fit.shader.label,
        locations: locationsFor(fit.resolution, mentions),
      }));
      // Much else in a log looks like an id.
      if (evidence.kind === "id" && !candidates.some(({ locations }) => locations.some(hasDebugInfo))) return {};
      const problem = doubt
        ? `${doubt}, so this may only look like`
        : `this fits ${isCut ? "at least " : ""}${fits.length} shaders`;
      return { candidates, problem, notes: noteOf(`${problem}:`, ...candidates.map(briefly)) };
    }

    const { module } = resolution;
    const locations = locationsFor(resolution, mentions);
    if (locations.length === 0) return {};
    const others =
      fits.length > 1 ? `, or ${fits.length === 2 ? fits[1].shader.label : `${fits.length - 1} more like it`}` : "";
    const quote =
      this.#options.quoter?.(module) ?? ((file: string, line: number): string | null => module.sourceLine(file, line));
    const caveat =
      unknownName === undefined ? undefined : `no shader that was given is called ${clip(unknownName, 200)}`;
    const where = `in ${shader.label}${others}${caveat ? `, though ${caveat}` : ""}`;
    const notes = notesOn(resolution, clues, mentions, quote, this.#namesShaders || caveat ? where : undefined);
    const isBare = isMain && evidence.kind !== "id" && !locations.some(hasDebugInfo);
    return {
      locations,
      shader: shader.label,
      ...(caveat && { caveat }),
      notes: isBare ? noteOf(`${where}, which has no line for it`) : notes,
    };
  }
}
