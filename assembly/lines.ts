// Measures the lines of an embedded source text, for check.
import { LAST_LENGTH_AT, LENGTHS_AT, MAY_RENUMBER_AT, WINDOW_AT } from "../src/core/scan/kernel-protocol";
import { byteAt, findControlOr, setWord } from "./memory";

const enum Char {
  Nul = 0,
  Tab = 9,
  LineFeed = 10,
  Return = 13,
  Space = 32,
  Quote = 34,
  Hash = 35,
  Slash = 47,
  Zero = 48,
  Nine = 57,
  Backslash = 92,
  L = 108,
}

function afterBlanks(from: i32): i32 {
  let at = from;
  while (byteAt(at) === Char.Space || byteAt(at) === Char.Tab) at++;
  return at;
}

/** Whether what follows a `#` may be `line`, or a number and a file. A comment, a joined line or the next piece could hide either. */
function mayRenumber(from: i32): bool {
  const start = afterBlanks(from);
  let at = start;
  while (byteAt(at) >= Char.Zero && byteAt(at) <= Char.Nine) at++;
  const next = byteAt(afterBlanks(at));
  if (next === Char.Slash || next === Char.Backslash || next === Char.Nul) return true;
  return next === (at === start ? Char.L : Char.Quote);
}

/**
 * Lists the lengths of the lines that end in the window's text, which runs to a NUL, and returns how many do.
 * `carried` is the length of the line that the piece before left open; -1 just after a CR, so that an LF there ends no other.
 */
export function measure(carried: i32): i32 {
  let start = carried < 0 ? WINDOW_AT : WINDOW_AT - carried;
  let afterReturn = carried < 0 ? WINDOW_AT : 0;
  let count = 0;
  let at = findControlOr(WINDOW_AT, Char.Hash);
  for (; byteAt(at) !== Char.Nul; at = findControlOr(at + 1, Char.Hash)) {
    const byte = byteAt(at);
    if (byte === Char.Hash && mayRenumber(at + 1)) setWord(MAY_RENUMBER_AT, 1);
    if (byte !== Char.Return && byte !== Char.LineFeed) continue;
    if (byte === Char.Return || at !== afterReturn) setWord(LENGTHS_AT + (count++ << 2), at - start);
    start = at + 1;
    if (byte === Char.Return) afterReturn = start;
  }
  setWord(LAST_LENGTH_AT, at === afterReturn ? -1 : at - start);
  return count;
}
