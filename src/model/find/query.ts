/** What someone typed to point at instructions. */
export type Query = InstructionQuery | LineQuery | NameQuery;

/** One instruction: `123` or `%123`, `@0x5a10` or `word:5764`, or `inst:57`. */
export interface InstructionQuery {
  /** What `number` is: an id, a byte of the module, or what `spirv-val` calls a line. */
  kind: "id" | "offset" | "instruction";
  /** The id, byte or instruction number. */
  number: number;
}

/** `file:line` or `file:line:column`. A debug name can look like one too. */
export interface LineQuery {
  /** Tells it from the other queries. */
  kind: "line";
  /** As it was typed. */
  file: string;
  /** From 1. */
  line: number;
  /** Null if none was given. */
  column: number | null;
}

/** Anything else, which `find` takes as a name or a glob. */
export interface NameQuery {
  /** Tells it from the other queries. */
  kind: "name";
}

/** Reads query text, as `search` and the commands do. */
export function parseQuery(text: string): Query {
  const [, prefix, digits] =
    /^\s*(%|@|word:|inst:|)(0x[\da-f]+|\d+)\s*$/i.exec(text.slice(0, 256))?.map((part) => part.toLowerCase()) ?? [];
  const number = Number(digits);
  if (prefix === "@" || prefix === "word:") return { kind: "offset", number: prefix === "@" ? number : 4 * number };
  if (prefix === "inst:") return { kind: "instruction", number };
  // A bare hex number could as well be an offset as an id.
  if (prefix === "%" || (prefix === "" && !digits.includes("x"))) return { kind: "id", number };
  const place = text.includes(":") ? /^(.*?):(\d{1,10})(?::(\d{1,10}))?$/s.exec(text) : null;
  if (!place) return { kind: "name" };
  return { kind: "line", file: place[1], line: Number(place[2]), column: place[3] ? Number(place[3]) : null };
}
