// Structure-aware damage: most of it keeps a module walkable, so that it reaches the record decoders.
import { instructionsOf } from "../support/builder.js";
import type { Random } from "../support/random.js";

const EDGES = [0, 1, 2, 3, 4, 9, 31, 32, 64, 255, 0xffff, 0x10000, 0x7fffffff, 0x80000000, 0xfffffffc, 0xffffffff];
const OPCODES = [
  2, 3, 5, 7, 8, 11, 12, 21, 28, 30, 43, 44, 46, 52, 54, 56, 59, 61, 62, 65, 71, 81, 248, 249, 251, 317, 4163, 4182,
  4183, 4184, 4185, 4186, 4433, 4461, 6091,
];
const SNIPPETS = [
  ";",
  "{",
  "}",
  '"',
  "\\",
  ":",
  ":1:2",
  "\n",
  "\r",
  "#line 2\n",
  '#line 9 "x"\n',
  "/*",
  "*",
  "[",
  "%",
  ",",
  ".",
  "\x1b[0m",
  "__proto__",
  "../",
  "0x",
  "-",
  "1e999",
  "\uFEFF",
];

export const pick = <T>(random: Random, items: readonly T[]): T => items[random(items.length)];

export function mutateText(random: Random, text: string): string {
  const at = random(text.length + 1);
  const insert = random(3) ? pick(random, SNIPPETS) : text.substr(random(text.length), random(20));
  return text.slice(0, at) + insert + text.slice(at + pick(random, [0, 0, 1, 5, text.length]));
}

function mutateInstruction(random: Random, words: number[], all: number[][]): void {
  const at = 1 + random(words.length - 1);
  const opcode = words[0] & 0xffff;
  const choice = random(10);
  if (choice < 4) words[at] = pick(random, all)[1 + random(2)] ?? 0;
  else if (choice === 4) words[at] = pick(random, EDGES);
  else if (choice === 5) words.length = at;
  else if (choice === 6)
    words.push(...Array.from({ length: pick(random, [1, 1, 2, 70]) }, () => pick(random, all)[2] ?? 0));
  else if (opcode === 12 && words.length > 4 && choice < 9) words[4] = random(4) ? random(37) : 101 + random(11);
  else if (opcode === 7 && words.length > 2) {
    const text = Buffer.from(
      mutateText(
        random,
        Buffer.from(Uint32Array.from(words.slice(2)).buffer)
          .toString()
          .replace(/\0+$/, ""),
      ),
    );
    words.splice(
      2,
      Infinity,
      ...new Uint32Array(Uint8Array.from(Buffer.concat([text], 4 + (text.length & ~3))).buffer),
    );
  } else words[0] = pick(random, OPCODES);
  words[0] = (words.length << 16) | (words[0] & 0xffff);
}

export function mutateModule(random: Random, bytes: Uint8Array): Uint8Array {
  const all = instructionsOf(bytes).map(({ words }) => words);
  for (let edits = 1 + random(6); edits > 0; edits--) {
    const at = random(all.length);
    const choice = random(12);
    if (choice === 0) all.splice(at, 1);
    else if (choice === 1) all.splice(random(all.length), 0, [...all[at]]);
    else if (choice === 2) all.splice(random(all.length), 0, ...all.splice(at, 1));
    else mutateInstruction(random, all[at], all);
  }
  const header = [...new Uint32Array(bytes.slice(0, 20).buffer)];
  if (random(20) === 0) header[1 + random(3)] = pick(random, EDGES);
  return new Uint8Array(Uint32Array.from(header.concat(...all)).buffer);
}

/** Blind damage, aimed mostly at the two ends of a file, where its tables are. */
export function mutateBytes(random: Random, bytes: Uint8Array): Uint8Array {
  if (bytes.length < 8 || random(6) === 0) return bytes.slice(0, random(bytes.length));
  const copy = bytes.slice();
  const view = new DataView(copy.buffer);
  for (let edits = 1 + random(2); edits > 0; edits--) {
    const near = random(Math.min(copy.length - 4, 400));
    const at = pick(random, [near, near, copy.length - 4 - near, random(copy.length - 4)]);
    const aligned = at & ~3;
    if (random(3) === 0) copy[at] = random(256);
    else
      view.setUint32(
        aligned,
        random(2) ? pick(random, EDGES) : view.getUint32(aligned, true) + 4 * (random(33) - 16),
        true,
      );
  }
  return copy;
}
