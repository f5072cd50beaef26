// What a message means in one module, if it can be about that module at all.

import { blockType } from "../../core/code/accesses.js";
import { opcodeName } from "../../core/grammar/names.js";
import { Op } from "../../core/grammar/op.generated.js";
import type { Location } from "../../core/lookup/location.js";
import type { Access } from "../../core/shader/accesses.js";
import { sharedEnd } from "../../core/sources/paths.js";
import { accessAt } from "../../model/accesses.js";
import type { SpirvModule } from "../../model/module.js";
import { type Clues, isPosition, isResource, type Mention } from "./clues.js";
import type { QuotedInstructions } from "./quotes.js";
import { declarationsOf } from "./resources.js";
import type { ModuleStages } from "./stages.js";

/** An instruction that a log mentions. */
export interface MentionedLocation extends Location {
  /** The memory or image that it touches or declares. */
  access: Access | null;
}

/** A module, with what finds its instructions by their text. */
export interface OpenShader {
  module: SpirvModule;
  quoted: QuotedInstructions;
  stages: ModuleStages;
}

export interface Resolution {
  module: SpirvModule;
  found: Map<Mention, MentionedLocation[]>;
  /** False if a lesser clue disagrees: a position or a second instruction with the first, or an opcode with the position. */
  agrees: boolean;
}

const MOST_LOCATIONS = 16;
const DECORATING: readonly number[] = [Op.Decorate, Op.DecorateId, Op.DecorateString, Op.MemberDecorate];

function rowsOf({ module, quoted }: OpenShader, mention: Mention, models: number[]): number[] {
  const { code } = module.resolver;
  const present = (row: number): number[] => (row < 0 ? [] : [row]);
  if (mention.kind === "quote") return quoted.rowsOf(mention.quote);
  if (mention.kind === "id")
    return present(code.definingRow(quoted.idsOf(mention.name)[0] ?? 0)).filter(
      (row) => !mention.operator || code.opName(row) === mention.operator,
    );
  if (mention.kind === "instruction")
    return present(code.rowAt(module.lookupInstruction(mention.number)?.offset ?? -1));
  if (mention.kind !== "offset") return declarationsOf(code, mention, models);
  return present(code.rowAt(mention.number)).filter((row) => !mention.isStart || code.offsetOf(row) === mention.number);
}

/** A decoration has no line of its own, so it is given as what it decorates. */
function locationsOf(module: SpirvModule, row: number): MentionedLocation[] {
  const { code } = module;
  const location = module.lookupRow(DECORATING.includes(code.opcode(row)) ? code.operandRow(row, 1) : row);
  return location ? [Object.assign(location, { access: accessAt(module, location) })] : [];
}

/** False for a load, store or atomic of another resource than the message gives. A sample has two, so it always may. */
function mayTouch(module: SpirvModule, row: number, clues: Clues): boolean {
  const { code } = module;
  const bindings = clues.of("binding");
  const access =
    bindings.length > 0 && /^Op(Load|Store|Atomic)/.test(code.opName(row)) && accessAt(module, code.offsetOf(row));
  if (!access || access.binding === null) return true;
  return bindings.some(({ set, binding }) => binding === access.binding && set === (access.set ?? 0));
}

/** The layers call a variable by its OpName, or else by its block's. */
function mayBeCalled({ code }: SpirvModule["resolver"], row: number, clues: Clues): boolean {
  const own = code.nameOf(code.ids[row]) || code.nameOf(code.ids[blockType(code, row)] ?? 0);
  const given = clues.of("variable");
  return !own || given.length === 0 || given.some(({ name }) => name === own);
}

/** A module that names no source file may have been made from any. */
function mayBeFrom({ sources }: SpirvModule, file: string): boolean {
  return sources.length === 0 || sources.some((source) => sharedEnd(source.file, file) > 0);
}

/** Null if a clue rules the module out, or it does not have what the message is about. */
export function resolve(shader: OpenShader, clues: Clues): Resolution | null {
  const { module } = shader;
  const { evidence, models } = clues;
  if (!shader.stages.mayBeAmong(models) || clues.of("source").some(({ file }) => file && !mayBeFrom(module, file)))
    return null;
  let meant = rowsOf(shader, evidence, models);
  if (evidence.kind === "quote") meant = meant.filter((row) => mayTouch(module, row, clues));
  if (evidence.kind === "binding" || evidence.kind === "location")
    meant = meant.filter((row) => mayBeCalled(module.resolver, row, clues));
  // Much else in a log looks like an id, so one that is missing rules nothing out.
  if (meant.length === 0 && (evidence.kind !== "id" || evidence.operator)) return null;
  const rows = new Map(clues.mentions.map((each) => [each, each === evidence ? meant : rowsOf(shader, each, models)]));
  if ([...rows.values()].every((each) => each.length === 0)) return null;

  const opcodes = clues.of("opcode").map(({ name }) => name);
  let agrees =
    evidence.kind !== "offset" || opcodes.length === 0 || opcodes.includes(opcodeName(module.code.opcode(meant[0])));
  for (const [mention, [row]] of rows) {
    // The instruction says more than the resource that it touches.
    if (isResource(mention) && !isResource(evidence)) rows.delete(mention);
    if (mention.kind === "quote" && row === undefined) agrees = false;
    if (!isPosition(mention) || evidence.kind !== "quote") continue;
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
  switch (mention.kind) {
    case "quote":
      return "this instruction";
    case "instruction":
      return `instruction ${mention.number}`;
    case "offset":
      return `an instruction at byte ${mention.number}`;
    case "binding":
      return `set ${mention.set}, binding ${mention.binding}`;
    case "location":
      return `such an ${mention.isInput === false ? "output" : "input"} at location ${mention.location}`;
    case "id":
      return mention.operator ? `${mention.operator} %${mention.name}` : null;
    default:
      return `such ${mention.kind === "shared memory" ? mention.kind : "a block of push constants"}`;
  }
}
