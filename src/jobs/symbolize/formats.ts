// The messages that we know, as two tables. To add a format, add an entry with a sample; the tests try every sample.
import { keyOf, MESA_HASH } from "../../symbols/store/entry.js";
import type { Clue, Interface } from "./clues.js";

export type PartName =
  | "heading"
  | "validator"
  | "driver"
  | "metal"
  | "call"
  | "stage"
  | "shader"
  | "other access"
  | "instruction"
  | "quotation"
  | "trailer";

/** A line that shows where a message starts, goes on or ends. */
export interface Part {
  name: PartName;
  sample: string;
  pattern: RegExp;
  /** It always starts a message. */
  opens?: true;
  /** A second one starts another message. */
  isOnce?: true;
  /** It goes on with a message that has one of these parts, even after a blank line or the message's end. */
  follows?: PartName[];
  /** It ends a message that has one of these. */
  ends?: PartName[];
}

const LAYERS: PartName[] = ["heading", "call"];

export const PARTS: readonly Part[] = [
  {
    name: "heading",
    sample: "Validation Error: [ VUID-vkCmdDraw-None-08114 ] | MessageID = 0x30b6e267",
    pattern: /Validation (?:Error|Warning|Information|Performance Warning)|DEBUG-PRINTF/,
    opens: true,
  },
  {
    name: "heading",
    sample: "UNASSIGNED-CoreValidation-Shader(ERROR / SPEC): msgNum: 0",
    pattern: /\b(?:VUID|UNASSIGNED|SYNC)-[\w-]+\((?:ERROR|WARN)/,
    opens: true,
  },
  // Godot's and wgpu's own headings, and the layers' JSON.
  {
    name: "heading",
    sample: "VALIDATION [VUID-vkCmdDraw-None-08114 (0x30b6e267)]",
    pattern: /\b(?:VALIDATION|PERFORMANCE|GENERAL) (?:- Message Id|\[[\w-]+ \(0x)|"Severity" ?: ?"/,
    opens: true,
  },
  {
    name: "validator",
    sample: "error: line 57: Expected a float",
    pattern: /\b(?:error|warning|info): (?:line |\S.{0,400}?\.spv:)\d+:|\bspirv-val: |SPIRV-Tools message: /,
    opens: true,
  },
  // Anything that spells an id as SPIRV-Tools does may quote its instruction next.
  { name: "validator", sample: "ID '12[%name]' has not been defined", pattern: /(?<![\w%])\d+\[%[\w.]+\]/ },
  {
    name: "driver",
    sample: "SPIR-V ERROR:",
    pattern: /SPIR-V (?:offset \d+:|parsing FAILED|WARNING|ERROR)/,
    opens: true,
  },
  {
    name: "driver",
    sample: "548 bytes into the SPIR-V binary",
    pattern: /\d bytes into the SPIR-V binary/,
    ends: ["driver"],
  },
  {
    name: "trailer",
    sample: "in SPIR-V source file a.comp, line 6, col 0",
    pattern: /in SPIR-V source file /,
    follows: ["driver"],
  },
  // Metal's compiler, on what SPIRV-Cross wrote. It shows the line, and then points into it.
  {
    name: "metal",
    sample: "program_source:21:18: error: no matching function",
    pattern: /(?:\bprogram_source|\.metal):\d+:\d+: (?:error|warning|note): /,
    opens: true,
  },
  { name: "trailer", sample: "~~~ ^ ~", pattern: /^[\s|~]{0,400}\^[\s~]*$/, ends: ["metal"] },
  { name: "call", sample: "vkCmdDispatch(): out of bounds", pattern: /\bvk[A-Z]\w+\(\):/, isOnce: true },
  { name: "stage", sample: "Stage = Compute.", pattern: /\bStage = /, isOnce: true, follows: LAYERS },
  {
    name: "shader",
    sample: "Shader Module (0x11)",
    pattern: /\bShader (?:Module|Object) (?:\(|was passed)/,
    isOnce: true,
  },
  { name: "other access", sample: "The other access in this race was at:", pattern: /The other access in this race/ },
  { name: "instruction", sample: "SPIR-V Instruction: OpStore %1 %2", pattern: /SPIR-V Instruction: /, isOnce: true },
  { name: "quotation", sample: "%9 = OpLoad %4 %8", pattern: /%\w+ = Op[A-Z]|\bOp[A-Z]\w+ %\w/, ends: ["validator"] },
  {
    name: "trailer",
    sample: "Objects: 2",
    pattern: /\b[Oo]bjects(?:: | - )[\d(]|The Vulkan spec states|Command to reproduce|spirv-val <input|"DebugRegion"/,
    follows: LAYERS,
  },
  {
    name: "trailer",
    sample: "[0] VkPipeline 0x1f",
    pattern: /^(?:\[\d+\] )?Vk\w+ 0x|\bObject\[\d+\] - /,
    follows: LAYERS,
  },
  {
    name: "trailer",
    sample: "Fossilize WARN: Failed to validate SPIR-V module: 8C9077A20C9CF030, skipping!",
    pattern: /Failed to validate SPIR-V module: /,
    isOnce: true,
    follows: ["validator"],
  },
];

/** What is known of a line before it is read. */
export interface Surroundings {
  /** Those that its message has so far. */
  parts: ReadonlySet<PartName>;
  /** Whether an earlier line of the message points at something. */
  hasMentions: boolean;
  /** Whether it is in a listing of another compiler's. */
  isForeign: boolean;
}

/** Something that a line can say. */
export interface Format {
  sample: string;
  pattern: RegExp;
  /** Where its text would mean something else, or nothing. */
  isFor?(line: Surroundings): boolean;
  /** It is given the pattern's groups. */
  read(...groups: string[]): Clue | null;
}

const binding = (set: string, number: string): Clue => ({ kind: "binding", set: Number(set), binding: Number(number) });
const stage = (name: string): Clue => ({ kind: "stage", name });
/** A driver gives 0 for a fault of the whole module, as spirv-val does. */
const offset = (byte: string): Clue | null =>
  Number(byte) ? { kind: "offset", number: Number(byte), isStart: true } : null;

function location(
  stageName: string | undefined,
  direction: string | undefined,
  number: string,
  component?: string,
): Interface {
  const isInput = direction === undefined ? null : /in/i.test(direction);
  return { kind: "location", stage: stageName, isInput, location: Number(number), component: Number(component ?? 0) };
}

function object(type: string, handle: string, name?: string): Clue {
  const kind = /pipeline/i.test(type) ? "pipeline" : "module";
  return { kind, handle: BigInt(handle).toString(16), name: name === "?" ? undefined : name };
}

export const FORMATS: readonly Format[] = [
  // Ids. "internal ID 3" and "Dispatch Index 0" are none.
  { sample: "'12[%name]'", pattern: /(?<![\w%])(\d+)\[%[\w.]+\]/g, read: (name) => ({ kind: "id", name }) },
  {
    sample: "OpExtInst result=%52,CONV2D, pad=[1, 1]",
    pattern: /\bOpExtInst +result=%?(\d+), ?([A-Z][A-Z\d_]+)\b/g,
    read: (name, operator) => ({ kind: "id", name, operator }),
  },
  {
    sample: "InvalidId(31)",
    pattern:
      /(?:No OpName found, ID |_spirv_id_|\b(?:Op\w+ +result|Result Id)[=:] ?|\(result id = |\bInvalid(?:Id|InnerType|BaseType)\(|\bSPIR-V id )(\d+)/g,
    read: (name) => ({ kind: "id", name }),
  },
  { sample: "invalid id %31", pattern: /(?<=\b(?:id|ID) )%(\w+)/g, read: (name) => ({ kind: "id", name }) },
  {
    sample: "cannot fold %31",
    pattern: /(?<![\w%])%(\w+)/g,
    isFor: ({ isForeign }) => !isForeign,
    read: (name) => ({ kind: "id", name }),
  },
  // SPIRV-Cross calls an id that has no name by its number.
  {
    sample: "program_source:21:18: error: use of undeclared identifier '_77'",
    pattern: /\b_(\d+)\b/g,
    isFor: ({ parts, hasMentions }) => parts.has("metal") && !hasMentions,
    read: (name) => ({ kind: "id", name }),
  },

  // Places in the module.
  {
    sample: "error: line 57:",
    pattern: /(?<=(?:error|warning|info): line |\.spv:)(\d+):/g,
    read: (number) => (Number(number) ? { kind: "instruction", number: Number(number) } : null),
  },
  {
    sample: "Shader Instruction Index = 135.",
    pattern: /(?:SPIR-V|Shader) Instruction Index ?= ?(\d+)/g,
    read: (index) => ({ kind: "instruction", number: Number(index) + 1 }),
  },
  {
    sample: "starting at word 128",
    pattern: /\bstarting at word (\d+)/g,
    read: (word) => ({ kind: "offset", number: 4 * Number(word), isStart: false }),
  },
  { sample: "SPIR-V offset 548:", pattern: /SPIR-V offset (\d+):/g, read: offset },
  { sample: "548 bytes into the SPIR-V binary", pattern: /\b(\d+) bytes into the SPIR-V binary/g, read: offset },

  // Resources.
  { sample: "[Set 1, Binding 2]", pattern: /\b[Ss]et(?: =)? (\d+),? [Bb]inding(?: =)? (\d+)/g, read: binding },
  { sample: "uses descriptor slot 1.2", pattern: /\bdescriptor slot (\d+)\.(\d+)/g, read: binding },
  {
    sample: "bound as set #1 has a Descriptor in binding #2",
    pattern: /\bset #(\d+) .{0,300}?\bbinding #(\d+)/g,
    read: binding,
  },
  {
    sample: "ResourceBinding { group: 1, binding: 2 }",
    pattern: /\bgroup(?:: |\()(\d+)(?:, binding: |\) @binding\()(\d+)/g,
    read: binding,
  },
  {
    sample: "descriptor binding 2 (VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) from descriptor set 1",
    pattern: /\bbinding #?(\d+)\b.{0,120}? (?:from|in|of) (?:descriptor )?set #?(\d+)/g,
    read: (number, set) => binding(set, number),
  },
  {
    sample: "has a push constant buffer Block with range [0, 32]",
    pattern:
      /(?:has a push constant buffer|is using push constants|defines a push constant)(?: Block with range \[\d+, (\d+))?/g,
    read: (reach) => ({ kind: "push constants", bytes: reach ? Number(reach) : null }),
  },
  {
    sample: "uses 4000 bytes of shared memory",
    pattern: /\buses (\d+) bytes of shared memory/g,
    read: (bytes) => ({ kind: "shared memory", bytes: Number(bytes) }),
  },

  // A stage's inputs and outputs.
  {
    sample: "[VK_SHADER_STAGE_FRAGMENT_BIT] has a declared Input at Location 3 Component 0",
    pattern:
      /VK_SHADER_STAGE_(\w+)\]? (?:has an? )?(?:declared )?(Input|Output)(?: value declared)? at Location (\d+)(?: Component (\d+))?/gi,
    read: location,
  },
  {
    sample: "fragment shader consumes input location 0.0",
    pattern:
      /\b(vertex|fragment|geometry|mesh|tessellation \w+) shader,? (?:it )?(?:consumes|writes to) (input|output) (?:at )?location (\d+)(?:\.(\d+))?/gi,
    read: location,
  },
  {
    sample: '[Input variable "uv", Location 2, Component 1]',
    pattern: /\[(Input|Output) variable[^\]]{0,200}?, Location (\d+)(?:, Component (\d+))?/g,
    read: (direction, number, component) => location(undefined, direction, number, component),
  },
  {
    sample: "does not have a Location 2, but vertex shader has an input variable at that Location",
    pattern: /does not have a Location (\d+),? but .{0,200}?has an input variable/g,
    read: (number) => location("vertex", "input", number),
  },
  {
    sample: "Type mismatch on Location 1 Component 0",
    pattern: /Type mismatch on [Ll]ocation (\d+)(?:(?:\.| Component )(\d+))?/g,
    read: (number, component) => location(undefined, undefined, number, component),
  },

  {
    sample: '[Set 0, Binding 0, variable "shadowMap"]',
    pattern: /(?:, variable|put variable, Location \d+,) "([^"]{1,400})"\]/g,
    read: (name) => ({ kind: "variable", name }),
  },

  // Which stage it is.
  { sample: "[VK_SHADER_STAGE_VERTEX_BIT] has [Input", pattern: /\[VK_SHADER_STAGE_(\w+)\] has \[/g, read: stage },
  { sample: "Stage = Closest Hit.", pattern: /\bStage = ([A-Za-z ]+)/g, read: stage },
  {
    sample: 'shader [EntryPoint "main", VK_SHADER_STAGE_MESH_BIT_EXT]',
    pattern: /(?:SPIR-V \(|[Ss]hader (?:stage )?\(?|shader \[(?:EntryPoint "[^"]{0,200}", )?)VK_SHADER_STAGE_(\w+)/g,
    read: stage,
  },
  {
    sample: "vkCmdDispatch():",
    pattern: /\bvkCmdDispatch(?:Indirect|Base)?\b/g,
    read: () => ({ kind: "stage", name: "compute", isImplied: true }),
  },

  // Which module and pipeline: GPU-AV's words, the layers' lists old and new and as JSON, Godot's, and wgpu's.
  {
    sample: "Shader Module (blur)(0x110000000011)",
    pattern: /\b(Shader Module|Shader Object|Pipeline) (?:\((?!0x[\da-f]+\))(.{1,400}?)\) ?)?\((0x[\da-f]+)\)/gi,
    read: (type, name, handle) => object(type, handle, name),
  },
  {
    sample: "[2] VkPipeline 0x1f000000001f[blur]",
    pattern: /\bVk(ShaderModule|ShaderEXT|Pipeline) (0x[\da-f]+)(?:\[(.{0,400}?)\](?![\w\]]|\.\w))?/g,
    read: object,
  },
  {
    sample: "handle = 0x46, name = blur, type = VK_OBJECT_TYPE_SHADER_MODULE;",
    pattern:
      /handle = (0x[\da-f]+), (?:name = ([^;]{1,400}?), )?type = VK_OBJECT_TYPE_(SHADER_MODULE|SHADER_EXT|PIPELINE)\b/g,
    read: (handle, name, type) => object(type, handle, name),
  },
  {
    sample: "[0] 0x46, type: 15, name: blur",
    pattern: /\b(0x[\da-f]+), type: (15|19), name: (.{1,400})/g,
    read: (handle, type, name) =>
      object(type === "19" ? "pipeline" : "module", handle, name === "NULL" ? undefined : name),
  },
  {
    sample: '{"type" : "VkShaderModule", "handle" : "0xa", "name" : "blur"}',
    pattern: /"Vk(ShaderModule|ShaderEXT|Pipeline)", ?"handle" ?: ?"(0x[\da-f]+)", ?"name" ?: ?"([^"]{0,400})"/g,
    read: object,
  },
  {
    sample: 'Object[0] - VK_OBJECT_TYPE_SHADER_MODULE, Handle 10995116277770, Name "blur"',
    pattern: /VK_OBJECT_TYPE_(SHADER_MODULE|SHADER_EXT|PIPELINE), Handle (0x[\da-f]+|\d+)(?:, Name "([^"]{0,400})")?/g,
    read: object,
  },
  {
    sample: "(type: SHADER_MODULE, hndl: 0xb000000000b, name: blur)",
    pattern: /\(type: (SHADER_MODULE|SHADER_EXT|PIPELINE), hndl: (0x[\da-f]+), name: (.{0,400}?)\)(?=, \(type|$)/g,
    read: object,
  },
  { sample: "(internal ID 3)", pattern: /\(internal ID (\d+)\)/g, read: (id) => ({ kind: "internal id", id }) },
  {
    sample: "vkCreateDevice():",
    pattern: /\bvkCreate(?:Instance|Device)(?:\(\)|")/g,
    read: () => ({ kind: "new run" }),
  },

  // Files and hashes.
  {
    sample: "Shader validation error occurred at fade.comp:10:5",
    pattern:
      /(?:validation error occurred|printf message generated) (?:at (?:line \d|<source>|(.{1,400}?):\d)|in file:? (.{1,400}?),? at line)/g,
    read: (file, older) => ({ kind: "source", file: file ?? older, isShown: true }),
  },
  {
    sample: "in SPIR-V source file a.comp, line 6, col 0",
    pattern: /in SPIR-V source file (.{1,400}?), line \d/g,
    read: (file) => ({ kind: "source", file }),
  },
  {
    sample: "error: my build/a.spv:",
    pattern: /\b(?:error|warning|info): (\S.{0,400}?\.spv):/g,
    read: (name) => ({ kind: "file", name }),
  },
  {
    sample: "could not load 'out/blur.comp.spv'",
    pattern: /(?<![^\s"'([<=])([^\s"'()[\]<>=]{1,400}\.spv)\b(?!>)/g,
    read: (name) => ({ kind: "file", name }),
  },
  {
    sample: "source_blake3: {0x25cc1eb0, 0x143b97e1, 0x1, 0x2, 0x3, 0x4, 0x5, 0x6}",
    pattern: /* @__PURE__ */ new RegExp(MESA_HASH.source, "gi"),
    read: (words) => ({ kind: "key", key: keyOf(words) }),
  },
  // In free text, a shorter run of digits is too often something else. A handle is no hash.
  {
    sample: "module: 8C9077A20C9CF030",
    pattern: /(?<![\da-z]|Vk\w{1,40} |handle = |\()((?:0x)?[\da-f]{12,64})(?![\da-z])/gi,
    read: (hash) => ({ kind: "key", key: keyOf(hash) }),
  },
  {
    sample: "must be an OpConstant",
    pattern: /(?<=\b|\bSpv)(Op[A-Z]\w+)/g,
    read: (name) => ({ kind: "opcode", name }),
  },
];
