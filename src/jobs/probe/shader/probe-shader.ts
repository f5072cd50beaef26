import { concat } from "../../../core/base/bytes.js";
import { distinct } from "../../../core/base/collections.js";
import { clip, SpirvError } from "../../../core/base/errors.js";
import { Op } from "../../../core/grammar/op.generated.js";
import { endsWithPath, pathKey } from "../../../core/sources/paths.js";
import type { SpirvModule } from "../../../model/module.js";
import { sha256Of } from "../../../symbols/store/format.js";
import { editModule } from "../../edit/edit-module.js";
import { debugInfoAdvice, hasLines } from "../../text/advice.js";
import { functionText } from "../../text/describe.js";
import { addCounters, type CountsBuffer } from "./counters.js";
import { Invocation, Stage } from "./invocation.js";
import { counterFunction, hasReports } from "./marks.js";
import { addNonFiniteReports } from "./non-finite.js";
import { addPrints } from "./print.js";
import { regionsOf } from "./regions.js";
import { Reporter } from "./reporter.js";

const KERNEL_CAPABILITY = 6;

/** What to add to a shader. Give at least one of `nan`, `inf`, `print` and `counts`. */
export interface ShaderProbeOptions {
  /** Report each instruction that makes a NaN from operands that have none. */
  nan?: boolean;
  /** Report each instruction that makes an infinity from operands that have none. */
  inf?: boolean;
  /** Variables or members to print, such as "light.colour". */
  print?: string[];
  /** Where to print them, as "FILE:LINE". */
  at?: string;
  /** Count how often each line runs. */
  counts?: boolean;
  /** The set and binding of the buffer for that. By default, the one after the shader's last. */
  binding?: readonly [set: number, binding: number];
  /** Only this thread, pixel or vertex. A number that is left out is 0. */
  invocation?: readonly number[];
  /** Only the code of this source function, wherever it was inlined. */
  function?: string;
  /** Only the code of these source files. */
  file?: string[];
  /** Told of what could not be probed. */
  onWarning?: (message: string) => void;
}

/** What probing a shader did. */
export interface ShaderProbe {
  /** How many places can report through debug printf. */
  reports: number;
  /** The buffer to provide; null without `counts`. */
  counts: CountsBuffer | null;
  /** The Vulkan features and extensions that the device must have, beyond the shader's own. */
  features: string[];
}

function expectVulkanShader(module: SpirvModule): void {
  const { code } = module;
  const fault =
    (code.rowsWith(Op.Capability).some((row) => code.word(row, 1) === KERNEL_CAPABILITY) &&
      "an OpenCL kernel, which has no debug printf or descriptors") ||
    (code.bodies.some(({ kind }) => kind === "graph") && "an ML graph: probe its .vgf or .pte") ||
    (code.rowsWith(Op.EntryPoint).length === 0 && "a library with no entry point: link it first") ||
    ((hasReports(code) || counterFunction(code)) && "probed already: probe the original");
  if (fault) throw new SpirvError("cannot-probe", `the module is ${fault}`, module.offset);
  const broken = code.rowsWith(Op.EntryPoint).find((row) => !code.bodyAt(code.operandRow(row, 2)));
  if (broken !== undefined)
    throw new SpirvError("cannot-probe", "an entry point names no function", module.offset + code.offsetOf(broken));
}

/** Each name that is given must fit some code. */
function narrowed(
  rows: number[],
  what: string,
  wanted: string[] | undefined,
  nameOf: (row: number) => string | null,
  fits: (name: string, wanted: string) => boolean,
): number[] {
  if (!wanted) return rows;
  const all = distinct(rows.flatMap((row) => nameOf(row) ?? []));
  const missing = wanted.find((each) => !all.some((name) => fits(name, each)));
  if (missing !== undefined)
    throw new SpirvError(
      "no-match",
      `no code is from the ${what} ${clip(missing)}: there is ${clip(all.join(", "), 400) || "none with a name"}`,
    );
  const names = new Set<string | null>(all.filter((name) => wanted.some((each) => fits(name, each))));
  return rows.filter((row) => names.has(nameOf(row)));
}

function chosenRows(module: SpirvModule, all: number[], options: ShaderProbeOptions): number[] {
  const functionOf = (row: number): string | null => {
    const name = module.lookupRow(row, false)?.function;
    return name ? functionText(name) : null;
  };
  const inFunctions = narrowed(
    all,
    "function",
    options.function === undefined ? undefined : [options.function],
    functionOf,
    (name, wanted) => name === wanted,
  );
  const fileOf = (row: number): string | null => module.lineOf(row)?.file ?? null;
  return narrowed(inFunctions, "file", options.file, fileOf, (name, wanted) =>
    endsWithPath(pathKey(name), pathKey(wanted)),
  );
}

/** The validation layer turns on what its own printf needs. */
function featuresFor({ code }: SpirvModule, hasPrintf: boolean, hasCounts: boolean): string[] {
  const stages = code.rowsWith(Op.EntryPoint).map((row) => code.word(row, 1));
  return [
    hasPrintf && "VK_KHR_shader_non_semantic_info, or Vulkan 1.3",
    (hasPrintf || hasCounts) && stages.includes(Stage.Fragment) && "fragmentStoresAndAtomics",
    (hasPrintf || hasCounts) && stages.some((stage) => stage < Stage.Fragment) && "vertexPipelineStoresAndAtomics",
  ].filter((feature) => typeof feature === "string");
}

/**
 * A shader that computes what the module does, and shows what it did. It keeps the module's ids and debug info, so it is
 * all that `symbolize` and `executions` need. A module from a stream or a file must have been decoded with `keepConstants`.
 */
export function probeShader(
  original: SpirvModule,
  options: ShaderProbeOptions,
): ShaderProbe & {
  /** The probed module. */
  bytes: Uint8Array;
} {
  const { nan, inf, print = [], at, counts, binding, invocation: wanted, onWarning } = options;
  const hasPrintf = !!nan || !!inf || print.length > 0;
  if (!hasPrintf && !counts) throw new RangeError("give at least one of nan, inf, print and counts");
  if (print.length > 0 && at === undefined) throw new RangeError("print needs at");
  expectVulkanShader(original);
  if (!hasLines(original)) {
    const advice = debugInfoAdvice(original, "spv") ?? "the module has no source lines";
    if (counts || print.length > 0) throw new SpirvError("cannot-probe", advice);
    onWarning?.(advice);
  }
  const editor = editModule(original);
  const { module } = editor;
  const tag = sha256Of(concat([editor.build(), new TextEncoder().encode(JSON.stringify(options))])).slice(0, 8);
  const regions = regionsOf(module.code);
  const rows = chosenRows(
    module,
    regions.flat().sort((a, b) => a - b),
    options,
  );
  const invocation = hasPrintf || wanted ? new Invocation(editor, wanted) : undefined;

  const chosen = new Set(rows);
  const counted = regions.filter((region) => region.some((row) => chosen.has(row)));
  const buffer = counts ? addCounters(editor, counted, { tag, binding, invocation }) : null;
  const reporter = invocation && new Reporter(editor, tag, invocation);
  if (reporter && nan) addNonFiniteReports(reporter, "NaN", rows);
  if (reporter && inf) addNonFiniteReports(reporter, "infinity", rows);
  if (reporter && print.length > 0) addPrints(reporter, print, at as string, rows, onWarning);
  const reports = reporter?.count ?? 0;
  if (hasPrintf && reports === 0)
    onWarning?.("no instruction there can make such a value, so nothing will be reported");
  return {
    bytes: editor.finish().bytes,
    reports,
    counts: buffer,
    features: featuresFor(module, reports > 0, !!counts),
  };
}
