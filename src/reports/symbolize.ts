import { friendlyNames } from "../disassemble/friendly-names.js";
import type { Location, SpirvModule } from "../index.js";
import { describeLocation, hasDebugInfo, hex, type LineQuoter } from "./describe.js";
import { printable } from "./printable.js";
import { QuotedInstructions } from "./quoted-instructions.js";

// How validators, layers and profilers point at an instruction. "internal ID 3" and "Dispatch Index 0" do not.
function mentionPattern(): RegExp {
  const patterns = [
    /\b(?<numbered>\d+)\[%[\w.]+\]/,
    /(?<![\w%])%(?<named>\w+)/,
    /(?:No OpName found, ID |_spirv_id_|\b(?:result|Result Id)[=:] ?)(?<bare>\d+)/,
    /(?:error|warning|info): line (?<line>\d+):/,
    /(?:SPIR-V|Shader) Instruction Index ?= ?(?<index>\d+)/,
    /\bstarting at word (?<word>\d+)/,
  ];
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"), "g");
}

const MENTION = /* @__PURE__ */ mentionPattern();
const MOST_CANDIDATES = 16;

/** Adds locations to the ids in the output of spirv-val, the Vulkan validation layers and Arm's emulation layer. */
export class Symbolizer {
  private quoted?: QuotedInstructions;
  private ids?: Map<string, number>;
  /** What the last line's notes covered: spirv-val names an instruction, then prints it. */
  private justShown = new Set<number>();

  constructor(
    private readonly module: SpirvModule,
    private readonly quote: LineQuoter = (file, line) => module.sourceLine(file, line),
  ) {}

  /** The instructions that a line of a log mentions, in order, without repeats. */
  mentions(line: string): Location[] {
    const found = new Map(this.quotedIn(line).map((location) => [location.offset, location]));
    for (const { groups = {} } of line.replaceAll("\u00a0", " ").matchAll(MENTION)) {
      const location = this.resolve(groups);
      if (location && !found.has(location.offset)) found.set(location.offset, location);
    }
    return [...found.values()];
  }

  /** The lines to print under a line of a log. They are safe for a terminal. */
  notes(line: string): string[] {
    const candidates = new Set(this.quotedIn(line).map(({ offset }) => offset));
    // Where the last line named one of them, the others only look like it.
    const isKnown = [...candidates].some((offset) => this.justShown.has(offset));
    const shown = this.mentions(line).filter(
      (location) =>
        hasDebugInfo(location) && !this.justShown.has(location.offset) && !(isKnown && candidates.has(location.offset)),
    );
    this.justShown = new Set(shown.map((location) => location.offset));
    const quoted = new Set<string>();
    const quoteOnce: LineQuoter = (file, number) => {
      const isNew = !quoted.has(`${number} ${file}`);
      quoted.add(`${number} ${file}`);
      return isNew ? this.quote(file, number) : null;
    };
    return shown.flatMap((location) => {
      const doubt = candidates.size > 1 && candidates.has(location.offset) ? "perhaps " : "";
      const subject = location.id === null ? `${doubt}${location.op} @${hex(location.offset)}` : `%${location.id}`;
      return describeLocation(location, quoteOnce).map((text, at) =>
        printable(at === 0 ? `    ↳ ${subject}: ${text}` : `      ${text}`),
      );
    });
  }

  private resolve({
    numbered,
    named,
    bare,
    line,
    index,
    word,
  }: Record<string, string | undefined>): Location | undefined {
    const { module } = this;
    if (line) return module.lookupInstruction(Number(line));
    if (index) return module.lookupInstruction(Number(index) + 1);
    if (word) return module.lookupOffset(4 * Number(word));
    return module.lookup(this.idOf(numbered ?? bare ?? named ?? ""));
  }

  private idOf(name: string): number {
    if (/^\d+$/.test(name)) return Number(name);
    this.ids ??= new Map(Array.from(friendlyNames(this.module.code), ([id, each]) => [each, id]));
    return this.ids.get(name) ?? 0;
  }

  private quotedIn(line: string): Location[] {
    this.quoted ??= new QuotedInstructions(this.module.code, (name) => this.idOf(name));
    const rows = this.quoted.rowsIn(line.replaceAll("\u00a0", " "));
    return rows.slice(0, MOST_CANDIDATES).flatMap((row) => this.module.lookupRow(row) ?? []);
  }
}

/** A log with notes under each line that mentions an instruction which has debug info. */
export function symbolize(module: SpirvModule, log: string): string {
  const symbolizer = new Symbolizer(module);
  const lineEnd = log.includes("\n") || !log.includes("\r") ? "\n" : "\r";
  return log
    .split(lineEnd)
    .flatMap((line) => [line, ...symbolizer.notes(line)])
    .join(lineEnd);
}
