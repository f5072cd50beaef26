import type { Arguments, Exit, Flag } from "./arguments.js";

export interface Command {
  /** Its operands: `…` marks one that repeats, and brackets one that may be left out. */
  operands: string;
  summary: string;
  details?: string;
  flags: readonly Flag[];
  examples: string[];
  /** Each command is loaded when it is run. */
  load(): Promise<(args: Arguments) => Promise<Exit>>;
}

const WRITING = ["json", "module", "engine", "limit"] as const;
const FETCHING = ["header", "timeout"] as const;
const READING = [...WRITING, "sidecar", "store", "build", "partial", ...FETCHING] as const;

export const COMMANDS: Readonly<Record<string, Command>> = {
  info: {
    operands: "FILE…",
    summary: "container, segments, modules, producer and which debug info is present",
    flags: [...READING, "jobs"],
    examples: ["model.vgf", "build/shaders/"],
    load: async () => (await import("./commands/survey.js")).info,
  },
  lookup: {
    operands: "FILE [QUERY…]",
    summary: "the layer or source line of an id or offset",
    details:
      "A query is 123 or %123 (an id), @0x5a10 or @23056 (a byte of the module), word:5764, inst:57 (what\nspirv-val calls a line) or light.glsl:42. With none, each line of standard input is answered as it comes.",
    flags: [...READING, "source-root"],
    examples: ["model.vgf 4711", "shader.spv @0x5a10 --source-root src"],
    load: async () => (await import("./commands/lookup.js")).lookup,
  },
  find: {
    operands: "FILE [TEXT]",
    summary: "the instructions of a layer, variable, function, binding or file:line",
    details:
      "FILE may be a folder. If no name or line matches exactly,\nTEXT is tried as a function, a block's member or an inlined call site, and then as a glob,\nin which * matches slashes too.",
    flags: [...READING, "source-root", "inlined", "binding"],
    examples: ["model.vgf '*/block_3/*'", "shader.spv light.glsl:42", "shader.spv foo.b", "shader.spv --binding 0:1"],
    load: async () => (await import("./commands/find.js")).find,
  },
  disasm: {
    operands: "FILE",
    summary: "SPIR-V assembly, with its source lines or layers if asked",
    flags: [
      ...READING.filter((flag) => flag !== "json"),
      "raw-id",
      "source",
      "source-root",
      "function",
      "around",
      "context",
    ],
    examples: ["shader.spv --source --function main", "model.vgf --source --around 4711", "shader.spv --raw-id"],
    load: async () => (await import("./commands/disasm.js")).disasm,
  },
  dump: {
    operands: "FILE",
    summary: "everything, or an export",
    details: "FORMAT is text, json, names, source-map, dot or model-explorer.",
    flags: [...READING, "format"],
    examples: ["model.vgf --json", "shader.spv --format source-map > shader.spv.map"],
    load: async () => (await import("./commands/dump.js")).dump,
  },
  sources: {
    operands: "FILE",
    summary: "list, extract or embed source files",
    details: "OUT is the folder to extract to or, with --embed, the file to write.",
    flags: [...READING, "out", "force", "embed", "source-root"],
    examples: ["shader.spv --out extracted", "shader.spv --embed --source-root src -o full.spv"],
    load: async () => (await import("./commands/sources.js")).sources,
  },
  vars: {
    operands: "FILE",
    summary: "source variables and the ids that hold them",
    flags: [...READING, "at"],
    examples: ["shader.spv --at %212"],
    load: async () => (await import("./commands/vars.js")).vars,
  },
  symbolize: {
    operands: "[FILE…]",
    summary: "copy a log from standard input, adding the location of each message",
    details:
      "Each message gets its own shader, from among the files and folders or, with none, all those of the store.",
    flags: [...READING, "source-root", "all"],
    examples: ["build/shaders/ < validation.log", "--store https://symbols.example.com < validation.log"],
    load: async () => (await import("./commands/symbolize.js")).symbolize,
  },
  size: {
    operands: "FILE [FILE]",
    summary: "arithmetic, weights and bytes by layer or function, with no profiler; two files are compared",
    details:
      "FILE may be a folder, which gets a row for each file unless you give --by.\nFORMAT is table, json, csv, folded or model-explorer. With two files, --sidecar is for the second.",
    flags: [...READING, "by", "depth", "frame", "measure", "max", "format"],
    examples: ["model.vgf --by prefix", "float.pte int8.pte --measure weightBytes", "shader.spv --by callee"],
    load: async () => (await import("./commands/size.js")).size,
  },
  profile: {
    operands: "FILE [TIMINGS…]",
    summary: "timings summed by layer or line, or a probe's counts by line; two runs are compared",
    details:
      "TIMINGS is a file, or the folder in which the scenario runner wrote one for each graph segment.\nTo compare, add other TIMINGS, or another FILE and its TIMINGS. Probes' folders for different delegates are one run.\nTIMINGS may also be the buffer of probe --counts. Further buffers, and further shaders with theirs, are added up.\nFILE may instead be the folders that probe --counts -o DIR -- PROGRAM kept, which need no TIMINGS.\nFORMAT is table, json, csv, folded or model-explorer; for counts, table, json, csv or lcov.",
    flags: [
      ...READING,
      "by",
      "depth",
      "frame",
      "format",
      "column",
      "decimal",
      "graph",
      "skip",
      "stat",
      "max",
      "source-root",
    ],
    examples: [
      "model.vgf timings/ --stat median",
      "model.vgf before.csv after.csv --by prefix",
      "float.pte float-run int8.pte int8-run",
      "run --format lcov",
      "probed.spv counts.bin",
    ],
    load: async () => (await import("./commands/profile.js")).profile,
  },
  probe: {
    operands: "FILE [X.npy…]",
    summary: "find a program's or a shader's NaNs, variables or counts, or save each layer's result in a model",
    details:
      "With -- PROGRAM ARGUMENTS… in place of FILE, it runs a Vulkan program with every shader probed, and OUT keeps the results.\nFor a shader or a folder of them, OUT is to be run in its place. Then use symbolize or, for counts, profile.\nFor a model, OUT is a folder, which Arm's scenario runner runs as it is. Then use compare.",
    flags: [
      ...READING.filter((flag) => flag !== "partial"),
      "out",
      "nan",
      "inf",
      "print",
      "at",
      "counts",
      "binding",
      "invocation",
      "function",
      "file",
      "ignore",
      "source-root",
      "input",
      "layers",
      "none",
      "force",
    ],
    examples: [
      "--nan -- ./game",
      "--print roughness --at light.glsl:42 --invocation 640,360 -- ./game",
      "--counts -o run -- ./tests",
      "shaders/ -o probed/ --nan",
      "model.pte -o run --input image.npy",
      "model.pte -o timed --none",
    ],
    load: async () => (await import("./commands/probe.js")).probe,
  },
  compare: {
    operands: "MODEL REFERENCE",
    summary: "the layer where a model goes wrong, or the layers in which two models differ",
    details:
      "MODEL is run here, with Arm's scenario runner; or it is a probe's folder, after its run.\nREFERENCE is an .npz that was recorded at the export, one keyed by module path, or another run's folder.\nOr both are models. It exits 1 if a layer goes wrong or differs, and 2 if that could not be checked.",
    flags: [...WRITING, "all", "input", "layers", "sidecars", "store", "build"],
    examples: ["model.pte reference.npz", "run activations.npz", "run-int8 run-float", "before.pte after.pte"],
    load: async () => (await import("./commands/compare.js")).compare,
  },
  view: {
    operands: "[FILE] [RESULTS…]",
    summary: "serve the viewer on loopback, or save it as one page",
    details: "FILE may also be the folder that probe -o DIR -- PROGRAM kept. RESULTS are as for --run.",
    flags: [
      "json",
      "module",
      "sidecars",
      "store",
      "build",
      "partial",
      ...FETCHING,
      "source-root",
      "timings",
      "skip",
      "column",
      "decimal",
      "run",
      "against",
      "port",
      "out",
    ],
    examples: [
      "model.vgf --timings run.csv",
      "model.pte --run run --against reference.npz",
      "run",
      "shader.spv --source-root src -o page.html",
    ],
    load: async () => (await import("./commands/view.js")).view,
  },
  check: {
    operands: "FILE…",
    summary: "is the debug info valid?",
    details: "FORMAT is text, json or sarif.",
    flags: [...READING, "format", "all", "jobs"],
    examples: ["build/shaders/", "build/shaders/ --format sarif > check.sarif"],
    load: async () => (await import("./commands/survey.js")).check,
  },
  coverage: {
    operands: "FILE…",
    summary: "how much has a location",
    flags: [...READING, "min", "jobs"],
    examples: ["model.vgf --min 95", "build/shaders/ --min instructions=80"],
    load: async () => (await import("./commands/survey.js")).coverage,
  },
  diff: {
    operands: "BEFORE AFTER",
    summary: "what debug info a pass lost",
    details:
      "Give two files, or two folders. It exits 1 only on a proved loss, and 2 if there is nothing to compare.\nFORMAT is text, json or sarif. --sidecar is for AFTER.",
    flags: [...READING, "format", "all"],
    examples: ["shader.spv optimized.spv", "before/ after/ --format sarif"],
    load: async () => (await import("./commands/diff.js")).diff,
  },
  annotate: {
    operands: "FILE",
    summary: "write graph debug info",
    flags: [...WRITING, "names", "out"],
    examples: ["model.vgf --names names.json -o named.vgf"],
    load: async () => (await import("./commands/write.js")).annotate,
  },
  strip: {
    operands: "FILE…",
    summary: "remove debug info, keeping it in a sidecar or a store if asked",
    details: "With several files or a folder, OUT is a folder, which gets the same relative paths.",
    flags: [...WRITING, "out", "sidecar", "store", "build", "no-id", "reflection", "force", "jobs"],
    examples: [
      "model.pte -o shipped.pte --sidecar model.spvdebug",
      "build/shaders/ -o shipped/ --store symbols/ --build v1.4",
    ],
    load: async () => (await import("./commands/strip.js")).strip,
  },
  unstrip: {
    operands: "FILE",
    summary: "give back the original of a stripped file, from its sidecar, twin or store",
    flags: [...WRITING, ...FETCHING, "out", "sidecar", "store", "build"],
    examples: ["shipped.spv --sidecar shader.spvdebug -o full.spv", "0d9b1258 --store symbols/ -o full.spv"],
    load: async () => (await import("./commands/write.js")).unstrip,
  },
  store: {
    operands: "add|list|remove|repair STORE [FILE…]",
    summary: "add shipped modules to a symbol store, with their sidecars or twins; list or mend one; remove a build",
    details: "Each FILE is a module, a container, a sidecar or a folder of them. They are paired by content.",
    flags: ["json", "engine", "limit", "sidecar", "build", "alias", ...FETCHING],
    examples: [
      "add symbols/ shipped/ debug/",
      "add symbols/ 0d9b1258 --alias 0x5C1F03A9D2E47B60",
      "list symbols/",
      "remove symbols/ --build v1.3",
    ],
    load: async () => (await import("./commands/store.js")).store,
  },
  extract: {
    operands: "FILE",
    summary: "write a container's modules to a folder as .spv, .glsl and .hlsl files",
    flags: [...WRITING, ...FETCHING, "out", "vgf", "force"],
    examples: ["model.pte -o modules", "model.pte --vgf -o delegates"],
    load: async () => (await import("./commands/extract.js")).extract,
  },
};
