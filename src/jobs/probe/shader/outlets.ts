// The two ways for a report to leave a shader: debug printf, or the layer's memory.
import { sum } from "../../../core/base/collections.js";
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";
import { addIf } from "./functions.js";
import { reportFormat } from "./marks.js";
import type { ProbeMemory } from "./memory.js";
import { scalarsOf, scalarTypeOf, type Value } from "./numbers.js";

/** What one kind of report says, with the formats of printf. */
export interface Message {
  format: string;
  /** How many of a place's reports memory has room for. */
  kept: number;
  /** For a print: what was asked for. Otherwise the format starts with it. */
  subject?: string;
}

export interface Outlet {
  /** Gives the number that stands for a place when it reports. `about` is the id of its instruction. */
  open(about: number, message: Message): number;
  /** `handle` is the id of that number. The values are the invocation's three, and then what the format takes. */
  send(body: Cursor, handle: number, message: Message, values: Value[]): void;
}

export const printfOutlet = (editor: Editor, tag: string): Outlet => ({
  open: (about) => about,
  send(body, handle, { format }, values): void {
    const [set, text] = [
      editor.importSet("NonSemantic.DebugPrintf"),
      editor.add("OpString", reportFormat(tag, format)),
    ];
    body.add("OpExtInst", editor.type("OpTypeVoid"), set, "DebugPrintf", text, handle, ...values.map(({ id }) => id));
  },
});

/** A place's words are its count, which takes two, and then a slot for each report that is kept. */
export interface Site extends Message {
  id: number;
  word: number;
}

/** What a place reported. */
export interface SiteReports {
  id: number;
  count: number;
  subject: string;
  first: { invocation: number[]; text: string }[];
}

const FORMATS = /%(?:\.9g|08x|l?[du])/g;
const [COUNT_WORDS, INVOCATION_WORDS] = [2, 3];
const wordsFor = (format: string): number => (format[1] === "l" ? 2 : 1);
/** A slot's last word is 1 once the rest have been written. */
const slotWords = ({ format }: Message): number =>
  INVOCATION_WORDS + sum(format.match(FORMATS)?.map(wordsFor) ?? []) + 1;

export class MemoryOutlet implements Outlet {
  readonly sites: Site[] = [];

  constructor(
    private readonly editor: Editor,
    private readonly memory: ProbeMemory,
  ) {}

  open(id: number, message: Message): number {
    const word = this.memory.allocate(COUNT_WORDS + message.kept * slotWords(message));
    this.sites.push({ ...message, id, word });
    return word;
  }

  send(body: Cursor, handle: number, message: Message, values: Value[]): void {
    const { editor, memory } = this;
    const uint = editor.type("OpTypeInt", 32, 0);
    const before = memory.increment(body, handle);
    addIf(editor, body, body.add("OpULessThan", editor.type("OpTypeBool"), before, editor.uint(message.kept)), () => {
      const slot = body.add("OpIAdd", uint, handle, body.add("OpIMul", uint, before, editor.uint(slotWords(message))));
      for (const [at, word] of [...values.flatMap((value) => this.wordsOf(body, value)), editor.uint(1)].entries())
        memory.atomic(body, "OpAtomicExchange", body.add("OpIAdd", uint, slot, editor.uint(COUNT_WORDS + at)), word);
    });
  }

  private wordsOf(body: Cursor, value: Value): number[] {
    const { editor } = this;
    const uint = editor.type("OpTypeInt", 32, 0);
    if (value.type === uint) return [value.id];
    const type = scalarTypeOf(editor, value.type)?.width === 64 ? editor.type("OpTypeVector", uint, 2) : uint;
    return scalarsOf(editor, body, { type, id: body.add("OpBitcast", type, value.id) }).map(({ id }) => id);
  }
}

function numberText(format: string, view: DataView, at: number): string {
  if (format === "%u") return `${view.getUint32(at, true)}`;
  if (format === "%d") return `${view.getInt32(at, true)}`;
  if (format === "%lu") return `${view.getBigUint64(at, true)}`;
  if (format === "%ld") return `${view.getBigInt64(at, true)}`;
  if (format === "%08x") return view.getUint32(at, true).toString(16).padStart(8, "0");
  const value = view.getFloat32(at, true);
  return Object.is(value, -0)
    ? "-0"
    : `${Number(value.toPrecision(9))}`.replace("NaN", "nan").replace("Infinity", "inf");
}

/** Reads a place back from a module's memory. */
export function reportsAt(site: Site, view: DataView): SiteReports {
  const first: SiteReports["first"] = [];
  for (let slot = 0; slot < site.kept; slot++) {
    let at = 4 * (site.word + COUNT_WORDS + slot * slotWords(site));
    if (view.getUint32(at + 4 * (slotWords(site) - 1), true) !== 1) continue;
    const take = (format: string): string => {
      at += 4 * wordsFor(format);
      return numberText(format, view, at - 4 * wordsFor(format));
    };
    first.push({ invocation: ["%u", "%u", "%u"].map(take).map(Number), text: site.format.replace(FORMATS, take) });
  }
  return {
    id: site.id,
    subject: site.subject ?? site.format.split(":")[0],
    count: Number(view.getBigUint64(4 * site.word, true)),
    first,
  };
}
