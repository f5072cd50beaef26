import { DEFAULT_LIMITS, type Limits } from "../limits.js";

/** Bad usage: one line on stderr, and exit status 2. */
export class UsageError extends Error {}

export const enum Exit {
  Success = 0,
  Finding = 1,
  Failure = 2,
}

/** Each flag, with the name of its value if it takes one, and its help. */
export const FLAGS = {
  json: ["", "print JSON"],
  module: ["N", "pick a module by index or name"],
  sidecar: ["SIDE", "the file that holds what strip took out"],
  partial: ["", "read what a cut-short file still holds"],
  engine: ["wasm|js", "the scanner to use"],
  limit: ["NAME=N,…", `change limits: ${Object.keys(DEFAULT_LIMITS).join(", ")}`],
  "source-root": ["DIR", "where to read sources that are not embedded; nothing outside it is read"],
  format: ["FORMAT", "what to write"],
  out: ["OUT", "where to write (also -o)"],
  embed: ["", "put the files that the module names into it"],
  at: ["QUERY", "only what is in scope at this instruction"],
  min: ["PERCENT", "exit 1 if any share is below this"],
  jobs: ["N", "worker threads for many files; by default, as many as will help"],
  names: ["NAMES.json", "the names to write, as dump --format names prints them"],
  by: ["GROUP", "layer, prefix, line, function or op"],
  depth: ["N", "how many parts of a layer name make a prefix"],
  column: ["NAME", "the time column, where there are several"],
  decimal: ["MARK", "the decimal mark, . or , where the file leaves it in doubt"],
  skip: ["N", "leave out the first N runs, as warm-up"],
  graph: ["ID", "the graph that was run, where the timings fit several"],
  timings: ["TIMINGS", "colour by the cost in this file"],
  port: ["N", "the port to serve on; by default, any free one"],
  help: ["", "print this help"],
} as const;

export type Flag = keyof typeof FLAGS;

/** A flag that takes no value has the empty string. */
export type Flags = Partial<Record<Flag, string>>;

export interface Arguments {
  operands: string[];
  flags: Flags;
}

const ALIASES = new Map([
  ["-o", "--out"],
  ["--output", "--out"],
  ["-h", "--help"],
  ["-m", "--module"],
]);

/** By hand, since loading node:util for parseArgs takes as long as decoding a model. */
export function parseArguments(words: string[], allowed: readonly Flag[]): Arguments {
  const operands: string[] = [];
  const flags: Flags = {};
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    if (word === "--") return { operands: operands.concat(words.slice(at + 1)), flags };
    if (!word.startsWith("-") || word === "-") {
      operands.push(word);
      continue;
    }
    const [written, ...inline] = word.split("=");
    const flag = allowed.find((each) => `--${each}` === (ALIASES.get(written) ?? written));
    if (!flag)
      throw new UsageError(
        `unknown option ${written}: this command takes ${allowed.map((each) => `--${each}`).join(", ")}`,
      );
    const [valueName] = FLAGS[flag];
    if (!valueName && inline.length > 0) throw new UsageError(`${written} takes no value`);
    const value = !valueName ? "" : inline.length > 0 ? inline.join("=") : words[++at];
    if (value === undefined) throw new UsageError(`${written} needs a value: ${valueName}`);
    flags[flag] = flag === "limit" && flags.limit ? `${flags.limit},${value}` : value;
  }
  return { operands, flags };
}

export function required(flags: Flags, flag: Flag): string {
  const value = flags[flag];
  if (!value) throw new UsageError(`this command needs --${flag} ${FLAGS[flag][0]}`);
  return value;
}

export function oneOf<T extends string>(flags: Flags, flag: Flag, choices: readonly T[]): T | undefined {
  const choice = choices.find((each) => each === flags[flag]);
  if (flags[flag] !== undefined && !choice)
    throw new UsageError(`--${flag} takes ${choices.join(", ")}, not "${flags[flag]}"`);
  return choice;
}

export function wholeNumber(flags: Flags, flag: Flag, least: number, most = 2 ** 32): number | undefined {
  const text = flags[flag]?.replace(/^%/, "");
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most) {
    throw new UsageError(`--${flag} takes a whole number from ${least} to ${most}, not "${text}"`);
  }
  return Number(text);
}

export function limitsOf({ limit }: Flags): Partial<Limits> | undefined {
  const pairs = limit?.split(",").map((pair) => {
    const [name, value] = pair.split("=");
    if (!Object.hasOwn(DEFAULT_LIMITS, name) || !value || !(Number(value) >= 0)) {
      throw new UsageError(
        `--limit takes NAME=N, where NAME is ${Object.keys(DEFAULT_LIMITS).join(", ")}; not "${pair}"`,
      );
    }
    return [name, Number(value)];
  });
  return pairs && Object.fromEntries(pairs);
}
