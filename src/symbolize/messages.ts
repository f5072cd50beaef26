// Groups a log's lines into messages. What settles a line's meaning, such as the shader's handle, may come after it.
import { Clues, type Mention, readLine } from "./clues.js";

export interface MessageLine {
  text: string;
  mentions: Mention[];
}

/** Lines of one message that are ready to be answered. */
export interface Passage {
  clues: Clues;
  lines: MessageLine[];
}

/** What a message is made of, in order. A part that does not follow the last one starts another message. */
const PARTS = [
  /Validation (?:Error|Warning|Information|Performance Warning)|VUID-\S+\((?:ERROR|WARN)|DEBUG-PRINTF|\b(?:error|warning|info): (?:line |\S.{0,1000}?\.spv:)\d+:|SPIR-V (?:offset \d+:|parsing FAILED|WARNING)/,
  /\bvk[A-Z]\w+\(\):/,
  /\bStage = /,
  /\bShader (?:Module|Object) (?:\(|was passed)/,
  /SPIR-V Instruction: /,
];
const MESA_END = /bytes into the SPIR-V binary/;
/** So that a log with no blank lines is not held for ever. */
const MOST_LINES = 64;

export class Messages {
  private clues = new Clues();
  private held: MessageLine[] = [];
  /** The last of `PARTS` in the open message; -1 if none is open. */
  private part = -1;
  private length = 0;
  private listsObjects = false;

  get isHolding(): boolean {
    return this.held.length > 0;
  }

  /** Takes the next line. Only one that mentions something is held, with those after it, until its message ends. */
  *add(text: string): Generator<Passage> {
    const parts = PARTS.map((pattern) => pattern.test(text));
    const first = parts.indexOf(true);
    if (this.part < 0 || (first >= 0 && first <= this.part)) {
      yield* this.release();
      this.clues = new Clues();
      this.length = 0;
      this.listsObjects = text.includes("VUID-");
    }
    if (first >= 0) this.part = parts.lastIndexOf(true);
    this.held.push({ text, mentions: readLine(this.clues, text) });
    const isLast = MESA_END.test(text) || (this.part === PARTS.length - 1 && !this.listsObjects);
    if (isLast || text.trim() === "" || ++this.length === MOST_LINES) this.part = -1;
    if (this.part < 0 || this.held[0].mentions.length === 0) yield* this.release();
  }

  /** Gives up the held lines. Their message stays open. */
  *release(): Generator<Passage> {
    if (this.isHolding) yield { clues: this.clues, lines: this.held.splice(0) };
  }
}
