// What one line of a log says: which instruction it means, and in which shader.
import { opcodeNamed } from "../instructions.js";
import { keyOf, MESA_HASH } from "../store/entry.js";
import { cutQuote, type Quote } from "./quotes.js";

export type Resource =
  | { kind: "binding"; set: number; binding: number }
  /** `bytes` is how far the memory reaches, if the message says. */
  | { kind: "push constants" | "shared memory"; bytes: number | null };

export type Mention =
  | { kind: "quote"; quote: Quote }
  /** A number, or a friendly name. */
  | { kind: "id"; name: string }
  /** From 1. */
  | { kind: "instruction"; number: number }
  /** A driver's is where an instruction starts. */
  | { kind: "offset"; number: number; isStart: boolean }
  | Resource;

/** What the lines of a message have said so far. */
export class Clues {
  readonly mentions: Mention[] = [];
  /** Those that the message's prose names. */
  readonly opcodes: number[] = [];
  /** The execution models of its stage. */
  stage: readonly number[] | null = null;
  /** Each stands for one shader, throughout a run of the program. */
  readonly modules = new Set<string>();
  readonly internalIds = new Set<string>();
  readonly pipelines = new Set<string>();
  /** Debug-utils names and file names. */
  readonly names: string[] = [];
  readonly keys: string[] = [];
  /** The layers found its line themselves. */
  isLocated = false;
}

// "internal ID 3" and "Dispatch Index 0" are no SPIR-V ids.
function mentionPattern(): RegExp {
  const patterns = [
    /\b(?<numbered>\d+)\[%[\w.]+\]/,
    /(?<![\w%])%(?<named>\w+)/,
    /(?:No OpName found, ID |_spirv_id_|\b(?:Op\w+ +result|Result Id)[=:] ?|\(result id = )(?<bare>\d+)/,
    /(?:error|warning|info): (?:line |(?<file>\S.{0,1000}?\.spv):)(?<line>\d+):/,
    /(?:SPIR-V|Shader) Instruction Index ?= ?(?<index>\d+)/,
    /\bstarting at word (?<word>\d+)/,
    /SPIR-V offset (?<offset>\d+):|\b(?<into>\d+) bytes into the SPIR-V binary/,
    /\b[Ss]et(?: =)? (?<set>\d+),? [Bb]inding(?: =)? (?<binding>\d+)/,
    /(?<push>has a push constant buffer|is using push constants|defines a push constant)(?: Block with range \[\d+, (?<reach>\d+))?/,
    /\buses (?<shared>\d+) bytes of shared memory/,
  ];
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"), "g");
}

const MENTION = /* @__PURE__ */ mentionPattern();
const GPU_SHADER = /Shader (?:Module|Object) (?:\((.{1,1000}?)\) ?)?\(0x([\da-f]+)\)/i;
const SHADER_HANDLE = /VkShader(?:Module|EXT) 0x([\da-f]+)(?:\[(.{0,1000}?)\](?![\w.\]]))?/g;
/** Before 2025, the layers listed their objects like this. */
const LISTED_SHADER = /handle = 0x([\da-f]+), (?:name = (.{1,1000}?), )?type = VK_OBJECT_TYPE_SHADER_(?:MODULE|EXT)/g;
const STAGE =
  /Stage = ([A-Za-z ]+)|(?:SPIR-V \(|shader \[(?:EntryPoint "[^"]*", )?)VK_SHADER_STAGE_(\w+?)_BIT|vkCmd(Dispatch)/;
const EXECUTION_MODELS: Readonly<Record<string, number[]>> = {
  vertex: [0],
  tessellation_control: [1],
  tessellation_evaluation: [2],
  tessellation_eval: [2],
  geometry: [3],
  fragment: [4],
  compute: [5],
  dispatch: [5],
  task: [5267, 5364],
  mesh: [5268, 5365],
};
/** In free text, a shorter run of digits is too often something else. */
const HASH = /(?<![\da-z])(?:0x)?[\da-f]{12,64}(?![\da-z])/gi;
const HASH_IN_NAME = /(?<![\da-z])(?:0x)?[\da-f]{8,64}(?![\da-z])/gi;
/** What follows is the same for every shader, and names opcodes and resources of its own. */
const BOILERPLATE = "The Vulkan spec states";

function mentionOf(groups: Record<string, string | undefined>): Mention | null {
  const { numbered, named, bare, line, index, word, offset, into, set, binding, push, reach, shared } = groups;
  // spirv-val gives line 0 for a fault of the whole module.
  if (line) return Number(line) === 0 ? null : { kind: "instruction", number: Number(line) };
  if (index) return { kind: "instruction", number: Number(index) + 1 };
  if (word) return { kind: "offset", number: 4 * Number(word), isStart: false };
  if (offset || into)
    return Number(offset ?? into) === 0 ? null : { kind: "offset", number: Number(offset ?? into), isStart: true };
  if (binding) return { kind: "binding", set: Number(set), binding: Number(binding) };
  if (push) return { kind: "push constants", bytes: reach ? Number(reach) : null };
  if (shared) return { kind: "shared memory", bytes: Number(shared) };
  return { kind: "id", name: numbered ?? bare ?? named ?? "" };
}

function addName(clues: Clues, name: string | undefined): void {
  if (!name) return;
  clues.names.push(name);
  for (const [hash] of name.matchAll(HASH_IN_NAME)) clues.keys.push(keyOf(hash) ?? "");
}

function addIdentity(clues: Clues, text: string): void {
  const [, name, handle] = GPU_SHADER.exec(text) ?? [];
  const shaders = [...text.matchAll(SHADER_HANDLE), ...text.matchAll(LISTED_SHADER)].map(([, ...both]) => both);
  for (const [each, eachName] of handle ? [[handle, name], ...shaders] : shaders) {
    clues.modules.add(each);
    addName(clues, eachName);
  }
  const internalId = /\(internal ID (\d+)\)/.exec(text)?.[1];
  if (internalId) clues.internalIds.add(internalId);
  for (const [, pipeline] of text.matchAll(/VkPipeline 0x([\da-f]+)/g)) clues.pipelines.add(pipeline);
  for (const [file] of text.includes(".spv")
    ? text.matchAll(/(?<![^\s"'([<=])[^\s"'()[\]<>=]{1,1000}\.spv\b(?!>)/g)
    : [])
    addName(clues, file);
  const words = MESA_HASH.exec(text)?.[0];
  if (words) clues.keys.push(keyOf(words) ?? "");
  // A handle is no hash.
  for (const [hash] of text.replace(/(?:Vk\w+ |handle = |\()0x[\da-f]+/g, "").matchAll(HASH))
    clues.keys.push(keyOf(hash) ?? "");
  const stage = STAGE.exec(text)?.slice(1).find(Boolean)?.trim().toLowerCase().replaceAll(" ", "_") ?? "";
  if (Object.hasOwn(EXECUTION_MODELS, stage)) clues.stage ??= EXECUTION_MODELS[stage];
}

/** Adds what a line says to `clues`, and gives its mentions. */
export function readLine(clues: Clues, line: string): Mention[] {
  const [text] = line.replaceAll("\u00a0", " ").split(BOILERPLATE, 1);
  if (text === "") return [];
  const { quote, rest = text } = cutQuote(text) ?? {};
  const mentions: Mention[] = quote ? [{ kind: "quote", quote }] : [];
  for (const { groups = {} } of rest.matchAll(MENTION)) {
    addName(clues, groups.file);
    const mention = mentionOf(groups);
    // A shader's own printf can say anything.
    if (mention && !(mention.kind === "id" && text.includes("DEBUG-PRINTF"))) mentions.push(mention);
  }
  for (const [name] of rest.matchAll(/(?<=\b|\bSpv)Op[A-Z]\w+/g)) clues.opcodes.push(opcodeNamed(name) ?? -1);
  addIdentity(clues, rest);
  clues.isLocated ||= text.startsWith("Shader validation error occurred");
  for (const mention of mentions) clues.mentions.push(mention);
  return mentions;
}
