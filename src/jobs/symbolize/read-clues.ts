// Step 3: reads a line into clues, by the table of formats.
import { keyOf } from "../../symbols/store/entry.js";
import { type Clue, type Clues, isMention, type Mention } from "./clues.js";
import { FORMATS, type Surroundings } from "./formats.js";
import { cutQuote } from "./quotes.js";

/** What follows is the same for every shader, and names opcodes and resources of its own. */
const BOILERPLATE = "The Vulkan spec states";
const HASH_IN_NAME = /(?<![\da-z])(?:0x)?[\da-f]{8,64}(?![\da-z])/gi;
const MOST_CLUES = 512;

/** In the order that the line has them. Text that gave one mention gives no other. */
export function cluesIn(line: string, surroundings: Surroundings): Clue[] {
  const [text] = line.split(BOILERPLATE, 1);
  const { quote, rest = text } = cutQuote(text) ?? {};
  const found: { clue: Clue; start: number; end: number }[] = [];
  for (const { pattern, isFor, read } of FORMATS) {
    if (isFor && !isFor(surroundings)) continue;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(rest); match && found.length < MOST_CLUES; match = pattern.exec(rest)) {
      const [start, end] = [match.index, pattern.lastIndex];
      const clue = read(...match.slice(1));
      const isRead = (other: (typeof found)[number]): boolean =>
        isMention(other.clue) && other.start < end && start < other.end;
      if (clue && !(isMention(clue) && found.some(isRead))) found.push({ clue, start, end });
    }
  }
  // A shader's own printf can say anything.
  const isPrinted = text.includes("DEBUG-PRINTF");
  const clues = found
    .sort((a, b) => a.start - b.start)
    .flatMap(({ clue }) => (clue.kind === "id" && isPrinted ? [] : clue));
  return quote ? [{ kind: "quote", quote }, ...clues] : clues;
}

/** Adds what a line says to `clues`, and gives its mentions. `isPart` says that it is known to belong to the message. */
export function addClues(clues: Clues, said: Clue[], isPart: boolean): Mention[] {
  const found = said.slice(0, Math.max(MOST_CLUES - clues.count, 0));
  const mentions = found.filter(isMention);
  // A build or a game may print its next file's name before the message is seen to end.
  const mayBeOthers = !isPart && mentions.length === 0 && clues.mentions.length > 0;
  for (const clue of found) {
    if (clue.kind === "file" && mayBeOthers) continue;
    clues.add(clue);
    const name = clue.kind === "module" || clue.kind === "file" || clue.kind === "pipeline" ? clue.name : undefined;
    for (const [hash] of name?.matchAll(HASH_IN_NAME) ?? []) clues.add({ kind: "key", key: keyOf(hash) });
  }
  return mentions;
}
