// What a message means in one module, if it can be about that module at all.
import { Op } from "../grammar/op.generated.js";
import type { Access, Location, SpirvModule } from "../index.js";
import { accessAt } from "../index.js";
import type { Clues, Mention } from "./clues.js";
import { QuotedInstructions } from "./quotes.js";
import { declarationsOf } from "./resources.js";

/** An instruction that a log mentions. */
export interface MentionedLocation extends Location {
  /** The memory or image that it touches or declares. */
  access: Access | null;
}

export interface Resolution {
  module: SpirvModule;
  found: Map<Mention, MentionedLocation[]>;
  /** False if a lesser clue disagrees: a position with the quoted instruction, or an opcode with the position. */
  agrees: boolean;
}

const MOST_LOCATIONS = 16;
const DECORATING: readonly number[] = [Op.Decorate, Op.DecorateId, Op.DecorateString];
const RANKS = { quote: 0, instruction: 1, offset: 1, binding: 2, "push constants": 2, "shared memory": 2, id: 3 };

const quotedIn = /* @__PURE__ */ new WeakMap<SpirvModule, QuotedInstructions>();

/** The mention that says most surely whether a module is the one. */
export function evidenceOf({ mentions }: Clues): Mention {
  return mentions.reduce((best, mention) => (RANKS[mention.kind] < RANKS[best.kind] ? mention : best));
}

export const isResource = ({ kind }: Mention): boolean => RANKS[kind] === RANKS.binding;

function rowsOf(module: SpirvModule, mention: Mention, { stage }: Clues): number[] {
  const { code } = module;
  const quoted = quotedIn.get(module) ?? new QuotedInstructions(code);
  quotedIn.set(module, quoted);
  const present = (row: number): number[] => (row < 0 ? [] : [row]);
  if (mention.kind === "quote") return quoted.rowsOf(mention.quote);
  if (mention.kind === "id") return present(code.rowOf(quoted.idsOf(mention.name)[0] ?? 0));
  if (mention.kind === "instruction")
    return present(code.rowAt(module.lookupInstruction(mention.number)?.offset ?? -1));
  if (mention.kind !== "offset") return declarationsOf(code, mention, stage);
  return present(code.rowAt(mention.number)).filter((row) => !mention.isStart || code.offsetOf(row) === mention.number);
}

/** A decoration has no line of its own, so it is given as what it decorates. */
function locationsOf(module: SpirvModule, row: number): MentionedLocation[] {
  const { code } = module;
  const location = module.lookupRow(DECORATING.includes(code.opcode(row)) ? code.operandRow(row, 1) : row);
  return location ? [{ ...location, access: accessAt(module, location) }] : [];
}

/** False for a load, store or atomic of another resource than the message gives. A sample has two, so it always may. */
function mayTouch(module: SpirvModule, row: number, { mentions }: Clues): boolean {
  const { code } = module;
  const bindings = mentions.filter((each) => each.kind === "binding");
  const access =
    bindings.length > 0 && /^Op(Load|Store|Atomic)/.test(code.opName(row)) && accessAt(module, code.offsetOf(row));
  if (!access || access.binding === null) return true;
  return bindings.some(({ set, binding }) => binding === access.binding && set === (access.set ?? 0));
}

/** Null if the module does not have what the message is about. */
export function resolve(module: SpirvModule, clues: Clues): Resolution | null {
  const evidence = evidenceOf(clues);
  let meant = rowsOf(module, evidence, clues);
  if (evidence.kind === "quote") meant = meant.filter((row) => mayTouch(module, row, clues));
  if (meant.length === 0 && evidence.kind !== "id") return null;
  const rows = new Map(clues.mentions.map((each) => [each, each === evidence ? meant : rowsOf(module, each, clues)]));
  if ([...rows.values()].every((each) => each.length === 0)) return null;

  let agrees =
    evidence.kind !== "offset" || clues.opcodes.length === 0 || clues.opcodes.includes(module.code.opcode(meant[0]));
  for (const [mention, [row]] of rows) {
    const rank = RANKS[mention.kind];
    // The instruction says more than the resource that it touches.
    if (isResource(mention) && rank > RANKS[evidence.kind]) rows.delete(mention);
    if (rank !== RANKS.offset || evidence.kind !== "quote") continue;
    // A position tells apart instructions that read alike. One that misses was counted in another form of the module.
    if (meant.includes(row)) meant = [row];
    else {
      rows.delete(mention);
      agrees = false;
    }
  }
  rows.set(evidence, meant);
  const located = (each: number[]): MentionedLocation[] =>
    each.slice(0, MOST_LOCATIONS).flatMap((row) => locationsOf(module, row));
  return { module, agrees, found: new Map(Array.from(rows, ([mention, each]) => [mention, located(each)])) };
}

/** For a note that says what is missing. Null for a bare id, since much else in a log looks like one. */
export function subjectOf(mention: Mention): string | null {
  if (mention.kind === "quote") return "this instruction";
  if (mention.kind === "instruction") return `instruction ${mention.number}`;
  if (mention.kind === "offset") return `an instruction at byte ${mention.number}`;
  if (mention.kind === "binding") return `set ${mention.set}, binding ${mention.binding}`;
  return mention.kind === "id"
    ? null
    : `such ${mention.kind === "shared memory" ? mention.kind : "a block of push constants"}`;
}
