// What a message says: which instruction it means, and in which shader.
import { addTo } from "../../core/base/collections.js";
import type { Quote } from "./quotes.js";
import { modelsOf } from "./stages.js";

/** An input or output. With no direction, it is the one that passes between two stages. */
export interface Interface {
  kind: "location";
  stage?: string;
  isInput: boolean | null;
  location: number;
  component: number;
}

export type Resource =
  | { kind: "binding"; set: number; binding: number }
  /** `bytes` is how far the memory reaches, if the message says. */
  | { kind: "push constants" | "shared memory"; bytes: number | null }
  | Interface;

/** A clue that points into a module. */
export type Mention =
  | { kind: "quote"; quote: Quote }
  /** A number, or a friendly name. A graph's operator may come with its type. */
  | { kind: "id"; name: string; operator?: string }
  /** From 1. */
  | { kind: "instruction"; number: number }
  /** A driver's is where an instruction starts. */
  | { kind: "offset"; number: number; isStart: boolean }
  | Resource;

export type Clue =
  | Mention
  | { kind: "module" | "pipeline"; handle: string; name?: string }
  | { kind: "internal id"; id: string }
  /** One that is only implied gives way to one that is stated. */
  | { kind: "stage"; name: string; isImplied?: true }
  /** With `isShown`, the message gives the source line itself. */
  | { kind: "source"; file?: string; isShown?: true }
  | { kind: "variable"; name: string }
  | { kind: "file"; name: string }
  /** With `isRequired`, it is known to be the module's own hash, so a shader with other hashes is not the one. */
  | { kind: "key"; key: string | null; isRequired?: true }
  | { kind: "opcode"; name: string }
  | { kind: "new run" };

const RANKS: Readonly<Record<Mention["kind"], number>> = {
  quote: 0,
  instruction: 1,
  offset: 1,
  binding: 2,
  location: 2,
  "push constants": 2,
  "shared memory": 2,
  id: 3,
};

export const isMention = (clue: Clue): clue is Mention => clue.kind in RANKS;
export const isResource = (mention: Mention): mention is Resource => RANKS[mention.kind] === RANKS.binding;
export const isPosition = ({ kind }: Mention): boolean => RANKS[kind] === RANKS.offset;

/** What the lines of a message have said so far. */
export class Clues {
  count = 0;
  readonly mentions: Mention[] = [];
  private readonly byKind = new Map<Clue["kind"], Clue[]>();
  private knownModels?: number[];

  add(clue: Clue): void {
    this.count++;
    addTo(this.byKind, clue.kind, clue);
    if (isMention(clue)) this.mentions.push(clue);
    this.knownModels = undefined;
  }

  of<Kind extends Clue["kind"]>(kind: Kind): readonly (Clue & { kind: Kind })[] {
    return (this.byKind.get(kind) ?? []) as (Clue & { kind: Kind })[];
  }

  /** The mention that says most surely whether a module is the one. */
  get evidence(): Mention {
    return this.mentions.reduce((best, mention) => (RANKS[mention.kind] < RANKS[best.kind] ? mention : best));
  }

  /** The execution models that its shader may have; none if it does not say. */
  get models(): number[] {
    this.knownModels ??= this.readModels();
    return this.knownModels;
  }

  /** The debug-utils names of its modules, and the files that it names. */
  get moduleNames(): string[] {
    return [...this.of("module"), ...this.of("file")].flatMap(({ name }) => name || []);
  }

  get pipelineNames(): string[] {
    return this.of("pipeline").flatMap(({ name }) => name || []);
  }

  private readModels(): number[] {
    const { evidence } = this;
    if (evidence.kind === "location" && evidence.stage) return modelsOf(evidence.stage);
    const stages = this.of("stage");
    const stated = stages.filter(({ isImplied }) => !isImplied);
    return (stated.length > 0 ? stated : stages).flatMap(({ name }) => modelsOf(name));
  }
}
