// Which instructions hold some bytes.
import { MATCHES_AT, NEEDLE_AT, WINDOW_AT } from "../src/core/scan/search-protocol";
import { byteAt, findPair, setWord, wordAt } from "./memory";

/** Lists the rows, among a window of `words` words, that hold the needle's `length` bytes. Returns how many do. */
export function search(words: i32, length: i32): i32 {
  const end = WINDOW_AT + (words << 2) - length + 1;
  const first = byteAt(NEEDLE_AT);
  const last = byteAt(NEEDLE_AT + length - 1);
  let nextInstruction = WINDOW_AT;
  let row = -1;
  let count = 0;
  for (let at = findPair(WINDOW_AT, end, first, last, length - 1); at < end; ) {
    let same = 1;
    while (same < length && byteAt(at + same) === byteAt(NEEDLE_AT + same)) same++;
    if (same === length) {
      for (; nextInstruction <= at; row++) nextInstruction += (wordAt(nextInstruction) >>> 16) << 2;
      setWord(MATCHES_AT + (count++ << 2), row);
    }
    at = findPair(same === length ? nextInstruction : at + 1, end, first, last, length - 1);
  }
  return count;
}
