// Step 2: cuts a log into messages. What settles a line's meaning, such as the shader's name, may come after it.
import { Clues, type Mention } from "./clues.js";
import { Dumps } from "./dumps.js";
import { PARTS, type Part } from "./formats.js";
import { addClues, cluesIn } from "./read-clues.js";
import { type Report, ReportLines } from "./report-lines.js";
import { unwrap } from "./unwrap.js";

export interface MessageLine {
  /** As it was given. */
  text: string;
  /** What it points at, in each message that it is a part of. A line of JSON can hold several. */
  mentions: Map<Clues, Mention[]>;
  /** The hashes in it, if nothing in its message points at an instruction so far. */
  loneKeys?: string[];
  /** The probe's report that it is a part of. */
  report?: Report;
}

const NO_MENTIONS: MessageLine["mentions"] = new Map();
/** So that a log with no blank lines is not held for ever. */
const MOST_LINES = 64;
/** No message is longer, and a pattern can be slow on a line that is. */
const LONGEST_LINE = 16384;

/** One prefix has the same shape on every line, though its numbers change. */
const shapeOf = (text: string): string => text.replace(/\s+/g, "").replace(/\d+/g, "0");

class Message {
  readonly clues = new Clues();
  readonly seen = new Set<Part["name"]>();
  private length = 0;
  private blankLines = 0;
  private isOver = false;
  private hasSecondAccess = false;

  /** `prefix` is whatever came before its first words, which may be a prefix that is not in the table. */
  constructor(private readonly prefix: string) {}

  /** Whether no later line can be a part of it. */
  get isClosed(): boolean {
    return this.seen.size === 0 || this.blankLines > 1 || this.length >= MOST_LINES;
  }

  isBlank(text: string): boolean {
    return text === "" || (this.prefix !== "" && text.length < 4 * this.prefix.length && shapeOf(text) === this.prefix);
  }

  /** Whether a line with these parts goes on with it. */
  takes(parts: Part[]): boolean {
    const repeats = ({ name, isOnce }: Part): boolean =>
      !!isOnce && this.seen.has(name) && !(name === "instruction" && this.hasSecondAccess);
    if (this.isClosed || parts.some((part) => part.opens || repeats(part))) return false;
    // A part that comes first in every message cannot follow the others.
    if (parts.some(({ name }) => name === "call") && [...this.seen].some((name) => name !== "heading")) return false;
    const resumes = parts.some(({ follows }) => follows?.some((name) => this.seen.has(name)));
    return resumes || (!this.isOver && this.blankLines === 0);
  }

  addBlank(): void {
    this.blankLines++;
  }

  add(parts: Part[]): void {
    this.length++;
    this.blankLines = 0;
    if (this.hasSecondAccess && this.seen.has("instruction") && parts.some(({ name }) => name === "instruction"))
      this.hasSecondAccess = false;
    for (const { name, ends } of parts) {
      // A quotation opens nothing.
      if (name !== "quotation") this.seen.add(name);
      this.hasSecondAccess ||= name === "other access";
      this.isOver ||= !!ends?.some((each) => this.seen.has(each));
    }
  }
}

export class Messages {
  private message = new Message("");
  private held: MessageLine[] = [];
  private readonly reports = new ReportLines();
  private readonly dumps = new Dumps();

  get isHolding(): boolean {
    return this.held.length > 0 || this.reports.isHolding;
  }

  /** Takes the next line, and gives those that are ready. One that points at something waits for the end of its message. */
  add(text: string): MessageLine[] {
    return this.reports.add(text).flatMap((line) => {
      if (typeof line === "string") return this.addToMessage(line);
      if (!this.message.isClosed) this.message = new Message("");
      return [...this.held.splice(0), { text: line.text, mentions: NO_MENTIONS, report: line.report }];
    });
  }

  /** Gives up the held lines. Their message stays open. */
  release(): MessageLine[] {
    return [...this.reports.release().flatMap((text) => this.addToMessage(text)), ...this.held.splice(0)];
  }

  private addToMessage(text: string): MessageLine[] {
    const line: MessageLine = { text, mentions: new Map() };
    for (const inner of unwrap(text)) this.read(inner.slice(0, LONGEST_LINE), line);
    this.held.push(line);
    const { clues, isClosed } = this.message;
    const waiting = isClosed ? -1 : this.held.findIndex(({ mentions }) => mentions.get(clues)?.length);
    return this.held.splice(0, waiting < 0 ? this.held.length : waiting);
  }

  private read(text: string, line: MessageLine): void {
    if (this.message.isBlank(text)) {
      this.message.addBlank();
      this.dumps.read("", false);
      return;
    }
    const parts = PARTS.filter(({ pattern }) => pattern.test(text));
    const listed = this.dumps.read(text, parts.length > 0);
    if (listed.length > 0 || !this.message.takes(parts)) {
      const start = Math.min(...parts.map(({ pattern }) => text.search(pattern)));
      this.message = new Message(parts.length > 0 ? shapeOf(text.slice(0, start)) : "");
    }
    this.message.add(parts);
    const { clues, seen } = this.message;
    const surroundings = { parts: seen, hasMentions: clues.mentions.length > 0, isForeign: this.dumps.isForeign };
    const said = [...listed, ...cluesIn(text, surroundings)];
    const mentions = addClues(clues, said, parts.length > 0);
    const keys = clues.mentions.length > 0 ? [] : said.flatMap((clue) => (clue.kind === "key" && clue.key) || []);
    if (keys.length > 0) line.loneKeys = [...(line.loneKeys ?? []), ...keys];
    line.mentions.set(clues, [...(line.mentions.get(clues) ?? []), ...mentions]);
  }
}
