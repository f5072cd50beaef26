import { friendlyNames } from "../disassemble/friendly-names.js";
import type { Location, SpirvModule } from "../index.js";
import { describeLocation, hasDebugInfo, hex, type LineQuoter } from "./describe.js";
import { printable } from "./printable.js";

// How validators, layers and profilers point at an instruction. "internal ID 3" and "Dispatch Index 0" do not.
const MENTION = new RegExp(
  [
    /\b(?<numbered>\d+)\[%[\w.]+\]/,
    /(?<![\w%])%(?<named>\w+)/,
    /(?:No OpName found, ID |_spirv_id_|\b(?:result|Result Id)[=:] ?)(?<bare>\d+)/,
    /(?:error|warning|info): line (?<line>\d+):/,
    /(?:SPIR-V|Shader) Instruction Index ?= ?(?<index>\d+)/,
    /\bstarting at word (?<word>\d+)/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "g",
);

/** Adds locations to the ids in the output of spirv-val, the Vulkan validation layers and Arm's emulation layer. */
export class Symbolizer {
  private ids?: Map<string, number>;
  /** What the last line's notes covered: spirv-val names an instruction, then prints it. */
  private justShown = new Set<number>();

  constructor(
    private readonly module: SpirvModule,
    private readonly quote: LineQuoter = (file, line) => module.sourceLine(file, line),
  ) {}

  /** The instructions that a line of a log mentions, in order, without repeats. */
  mentions(line: string): Location[] {
    const found = new Map<number, Location>();
    for (const { groups = {} } of line.replaceAll("\u00a0", " ").matchAll(MENTION)) {
      const location = this.resolve(groups);
      if (location && !found.has(location.offset)) found.set(location.offset, location);
    }
    return [...found.values()];
  }

  /** The lines to print under a line of a log. They are safe for a terminal. */
  notes(line: string): string[] {
    const shown = this.mentions(line).filter(
      (location) => hasDebugInfo(location) && !this.justShown.has(location.offset),
    );
    this.justShown = new Set(shown.map((location) => location.offset));
    const quoted = new Set<string>();
    const quoteOnce: LineQuoter = (file, number) => {
      const isNew = !quoted.has(`${number} ${file}`);
      quoted.add(`${number} ${file}`);
      return isNew ? this.quote(file, number) : null;
    };
    return shown.flatMap((location) => {
      const subject = location.id === null ? `${location.op} @${hex(location.offset)}` : `%${location.id}`;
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
    if (!named || /^\d+$/.test(named)) return module.lookup(Number(numbered ?? bare ?? named));
    this.ids ??= new Map(Array.from(friendlyNames(module.code), ([id, name]) => [name, id]));
    return module.lookup(this.ids.get(named) ?? 0);
  }
}

/** A log with notes under each line that mentions an instruction which has debug info. */
export function symbolize(module: SpirvModule, log: string): string {
  const symbolizer = new Symbolizer(module);
  return log
    .split("\n")
    .flatMap((line) => [line, ...symbolizer.notes(line)])
    .join("\n");
}
