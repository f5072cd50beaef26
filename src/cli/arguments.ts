import { parseArgs } from "node:util";
import { DEFAULT_LIMITS, type Limits } from "../core/base/limits.js";
import { firstAddress } from "../core/io/headers.js";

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
  module: ["N", "pick a module by index or name, or those of a .pte's method"],
  sidecar: [
    "SIDE",
    "the file that holds what strip took out or, for reading, a twin: the module with its debug info left in",
  ],
  sidecars: ["SIDE", "a sidecar or twin, which goes to whichever model it fits"],
  store: ["STORE", "a symbol store: a folder or, for reading, an address; by default, $SPIRV_DEBUGINFO_STORE"],
  build: ["NAME", "the named build of the store to add to, search or remove"],
  "no-id": ["", "write no debug id, so that builds with the same code ship the same bytes"],
  reflection: ["", "also remove UserSemantic and UserTypeGOOGLE, which some programs read"],
  alias: ["HASH", "a further key for the module, such as a vendor's hash"],
  partial: ["", "read what a cut-short file still holds"],
  engine: ["wasm|js", "the scanner to use"],
  limit: ["NAME=N,…", `change limits: ${Object.keys(DEFAULT_LIMITS).join(", ")}`],
  header: ["'NAME: VALUE'", "send this to the first address, or with 'https://HOST NAME: VALUE' to that one"],
  timeout: ["SECONDS", "how long a server may send nothing; 30 by default"],
  "source-root": ["DIR", "where to read sources that are not embedded; nothing outside it is read"],
  format: ["FORMAT", "what to write"],
  out: ["OUT", "where to write (also -o)"],
  force: ["", "replace a file even if what it holds would be lost"],
  embed: ["", "put the files that the module names into it"],
  at: ["QUERY", "the FILE:LINE or, for vars, the instruction at which to look at variables"],
  inlined: ["", "also the code that was inlined at the line, or into the function"],
  binding: ["SET:BINDING", "the resource to find every access to, or where probe puts its counts"],
  "raw-id": ["", "keep the ids' numbers, in place of names"],
  source: ["", "show source lines or layers between the instructions, and hide debug records"],
  function: ["NAME", "only this function or graph"],
  around: ["QUERY", "only what is near this id, offset, name or file:line"],
  context: ["N", "how many instructions --around shows on each side; 8 by default"],
  min: ["PERCENT", "exit 1 if a share is below this: 90%, 90 or 0.9; or for one share, instructions=90"],
  max: ["MEASURE=N", "exit 1 if the total is over this budget, such as bytes=64KiB or ms=8"],
  all: ["", "list every finding or detail, with none grouped or left out"],
  jobs: ["N", "worker threads for many files; by default, as many as will help"],
  names: ["NAMES.json", "the names to write, as dump --format names prints them"],
  by: ["GROUP", "layer, prefix, line, function, callee or op"],
  depth: ["N", "how many parts of a layer name make a prefix"],
  frame: ["FRAME", "which frame of a Python stack is charged: own (the default), innermost or outermost"],
  column: ["NAME", "the time column, where there are several"],
  decimal: ["MARK", "the decimal mark, . or , where the file leaves it in doubt"],
  skip: ["N", "leave out the first N runs; by default, a slow warm-up"],
  stat: ["STAT", "how runs are combined: mean (the default), median, min or max"],
  measure: ["FIGURE", "what ranks the rows: macs, weightBytes, activationBytes, bytes or instructions"],
  vgf: ["", "write the VGFs of a .pte, and not their modules"],
  graph: ["ID", "the graph that was run, where the timings fit several"],
  input: ["X.npy", "an input of the model, saved with numpy.save, or a recorded reference"],
  layers: ["GLOB", "only these layers, and those inside them"],
  none: ["", "add no outputs, for timing the model as it is"],
  nan: ["", "report where each NaN is made, or is first computed with"],
  inf: ["", "report where each infinity is made"],
  print: ["NAME", "report a variable or member at the line that --at gives"],
  counts: ["", "count how often each line runs"],
  invocation: ["X,Y,Z", "only this thread, pixel or vertex"],
  file: ["FILE", "only the code of this source file"],
  ignore: ["FILE:LINE", "leave this place out of a program's findings"],
  timings: ["TIMINGS", "colour by the cost in this file, or in a run's folder"],
  run: ["RESULTS", "a probe's folder after its run, or a probed shader's counts or log"],
  against: ["OTHER", "what the run is held to, an .npz or another run; or an earlier model to compare with"],
  port: ["N", "the port to serve on; by default, any free one"],
  help: ["", "print this help"],
} as const;

export type Flag = keyof typeof FLAGS;

/** Only these flags may have several values, since any other would lose one. */
const REPEATING = [
  "against",
  "alias",
  "file",
  "header",
  "ignore",
  "input",
  "layers",
  "limit",
  "max",
  "print",
  "run",
  "sidecars",
  "store",
  "timings",
] as const;

type RepeatingFlag = (typeof REPEATING)[number];
type SingleFlag = Exclude<Flag, RepeatingFlag>;

/** A value's position says which input or run it is for, or which limit wins. For any other flag, a value that is given twice counts once. */
const BY_POSITION: readonly RepeatingFlag[] = ["against", "input", "limit"];

/** A flag that takes no value has the empty string. */
export type Flags = Partial<Record<SingleFlag, string> & Record<RepeatingFlag, string[]>>;

export const mayRepeat = (flag: Flag): flag is RepeatingFlag => REPEATING.some((each) => each === flag);

/** A command that reads two models takes a `--sidecar` for each. */
export const spelled = (flag: Flag): string => (flag === "sidecars" ? "sidecar" : flag);

export interface Arguments {
  operands: string[];
  flags: Flags;
  /** Whether `--` came before all of the operands. */
  isAfterDashes?: boolean;
}

const SHORT: Partial<Record<Flag, string>> = { out: "o", help: "h", module: "m" };

export function parseArguments(words: string[], allowed: readonly Flag[]): Arguments {
  const optionOf = (flag: Flag): { type: "string" | "boolean"; short?: string } => ({
    type: FLAGS[flag][0] ? "string" : "boolean",
    ...(SHORT[flag] && { short: SHORT[flag] }),
  });
  const options = {
    ...Object.fromEntries(allowed.map((flag) => [spelled(flag), optionOf(flag)])),
    output: { type: "string" },
  } as const;
  // Not strict, since its own messages do not say what the command takes.
  const { positionals, tokens } = parseArgs({ args: words, options, strict: false, tokens: true });
  const flags: Flags = {};
  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { name, rawName, value, inlineValue } = token;
    const flag = allowed.find((each) => spelled(each) === (name === "output" ? "out" : name));
    if (!flag)
      throw new UsageError(
        `unknown option ${rawName}: this command takes ${allowed.map((each) => `--${spelled(each)}`).join(", ")}`,
      );
    const [valueName] = FLAGS[flag];
    if (!valueName && value !== undefined) throw new UsageError(`${rawName} takes no value`);
    if (valueName && (value === undefined || (!inlineValue && /^-[-a-z]/i.test(value))))
      throw new UsageError(
        `${rawName} needs a value: ${valueName}${value ? `; if that is "${value}", write --${spelled(flag)}=${value}` : ""}`,
      );
    // `-o=x` is an old spelling of `-o x`.
    const given = inlineValue && rawName.length === 2 ? value.replace(/^=/, "") : (value ?? "");
    if (mayRepeat(flag)) {
      const earlier = flags[flag] ?? [];
      if (BY_POSITION.includes(flag) || !earlier.includes(given)) flags[flag] = [...earlier, given];
    } else if ((flags[flag] ?? given) !== given) throw new UsageError(`--${flag} can be given only once`);
    else flags[flag] = given;
  }
  return {
    operands: positionals,
    flags,
    isAfterDashes: tokens.find(({ kind }) => kind !== "option")?.kind === "option-terminator",
  };
}

export function required(flags: Flags, flag: SingleFlag): string {
  const value = flags[flag];
  if (!value) throw new UsageError(`this command needs --${flag} ${FLAGS[flag][0]}`);
  return value;
}

export function oneOf<T extends string>(flags: Flags, flag: SingleFlag, choices: readonly T[]): T | undefined {
  const choice = choices.find((each) => each === flags[flag]);
  if (flags[flag] !== undefined && !choice)
    throw new UsageError(`--${flag} takes ${choices.join(", ")}, not "${flags[flag]}"`);
  return choice;
}

export function wholeNumber(flags: Flags, flag: SingleFlag, least: number, most = 2 ** 32): number | undefined {
  const text = flags[flag]?.replace(/^%/, "");
  if (text === undefined) return undefined;
  if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most) {
    throw new UsageError(`--${flag} takes a whole number from ${least} to ${most}, not "${text}"`);
  }
  return Number(text);
}

export function bindingOf(text: string): [set: number, binding: number] {
  const match = /^(\d{1,10}):(\d{1,10})$/.exec(text.trim());
  if (!match) throw new UsageError(`--binding takes SET:BINDING, such as 0:1, not "${text}"`);
  return [Number(match[1]), Number(match[2])];
}

export function limitsOf({ limit }: Flags): Partial<Limits> | undefined {
  const pairs = limit
    ?.flatMap((list) => list.split(","))
    .map((pair) => {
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

/** Each header with the origin that it is for, if it names one. */
export function headersOf({ header }: Flags): { origin?: string; name: string; value: string }[] {
  return (header ?? []).map((line) => {
    const match = /^\s*(?:(https?:\/\/\S+)\s+)?([\w!#$%&'*+.^`|~-]+)\s*:(?!\/\/)([\t\x20-\x7e]*)\r?$/i.exec(line);
    // The line is not quoted, since it may hold a secret.
    if (!match || (match[1] && !URL.canParse(match[1])))
      throw new UsageError("--header takes 'NAME: VALUE' or 'https://HOST NAME: VALUE', in ASCII");
    return { origin: match[1] && new URL(match[1]).origin, name: match[2], value: match[3].trim() };
  });
}

/** Ties each `--header` that names no origin to that of the first address among the files, the sidecar and the stores. */
export function withHeaderOrigins(args: Arguments): Arguments {
  const { operands, flags } = args;
  if (flags.header === undefined) return args;
  const first = firstAddress([operands, flags.sidecar, flags.sidecars, storesIn(flags)])?.origin;
  const lines = headersOf(flags).map(({ origin = first, name, value }) => `${origin ?? ""} ${name}: ${value}`);
  return { ...args, flags: { ...flags, header: lines } };
}

/** The variable may list several, a line or a `;` apart. */
export function storesIn({ store }: Flags): string[] {
  if (store?.includes("")) throw new UsageError("--store needs a folder or an address");
  return (
    store ??
    process.env.SPIRV_DEBUGINFO_STORE?.split(/[;\n]/)
      .map((each) => each.trim())
      .filter(Boolean) ??
    []
  );
}

export function expectFreeStdin(file: string): void {
  if (file === "-") throw new UsageError("standard input cannot be both the file and the lines to answer");
}
