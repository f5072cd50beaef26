// Adds the probes to a module, wherever they are to report.

import { concat } from "../../../core/base/bytes.js";
import { distinct } from "../../../core/base/collections.js";
import { clip, SpirvError } from "../../../core/base/errors.js";
import { Op } from "../../../core/grammar/op.generated.js";
import { endsWithPath, pathKey } from "../../../core/sources/paths.js";
import { hasLines } from "../../../model/debug-info.js";
import type { SpirvModule } from "../../../model/module.js";
import { sha256Of } from "../../../symbols/store/format.js";
import { editModule } from "../../edit/edit-module.js";
import type { Editor } from "../../edit/editor.js";
import { debugInfoAdvice } from "../../text/advice.js";
import { functionText } from "../../text/describe.js";
import { addCounters } from "./counters.js";
import { Invocation } from "./invocation.js";
import { counterFunction, hasReports, probeMark } from "./marks.js";
import type { ProbeMemory } from "./memory.js";
import { addNonFiniteReports } from "./non-finite.js";
import type { Outlet } from "./outlets.js";
import { addPrints } from "./print.js";
import { regionsOf } from "./regions.js";
import { Reporter } from "./reporter.js";

/** What to add to a shader. Give at least one of `nan`, `inf`, `print` and `counts`. */
export interface ShaderProbeOptions {
  /** Report each instruction that makes a NaN from operands that have none, or first uses one that the invocation did not make. */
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

const KERNEL_CAPABILITY = 6;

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

export const wantsReports = ({ nan, inf, print = [] }: ShaderProbeOptions): boolean =>
  !!nan || !!inf || print.length > 0;

/** Refuses what cannot be probed so. The tag tells this probe from any other, of which `setting` is a part. */
export function startProbing(
  original: SpirvModule,
  options: ShaderProbeOptions,
  setting?: unknown,
): { editor: Editor; tag: string } {
  const { print = [], at, counts, onWarning } = options;
  if (!wantsReports(options) && !counts) throw new RangeError("give at least one of nan, inf, print and counts");
  if (print.length > 0 && at === undefined) throw new RangeError("print needs at");
  expectVulkanShader(original);
  if (!hasLines(original)) {
    const advice = debugInfoAdvice(original, "spv") ?? "the module has no source lines";
    if (counts || print.length > 0) throw new SpirvError("cannot-probe", advice);
    onWarning?.(advice);
  }
  const editor = editModule(original);
  const asked = new TextEncoder().encode(JSON.stringify({ ...options, setting }));
  return { editor, tag: sha256Of(concat([editor.build(), asked])).slice(0, 8) };
}

/** `memory` is for the counts, which take its next words. Gives how many places can report. */
export function addProbes(
  editor: Editor,
  options: ShaderProbeOptions,
  { tag, memory, outlet }: { tag: string; memory?: ProbeMemory; outlet: Outlet },
): { places: number; invocation?: Invocation } {
  const { print = [], at, onWarning } = options;
  editor.add("OpSourceExtension", probeMark(editor.module.bound));
  const regions = regionsOf(editor.code);
  const all = regions.flat().sort((a, b) => a - b);
  const rows = chosenRows(editor.module, all, options);
  const invocation =
    wantsReports(options) || options.invocation ? new Invocation(editor, options.invocation) : undefined;
  const chosen = new Set(rows);
  const counted = regions.filter((region) => region.some((row) => chosen.has(row)));
  if (memory && options.counts) addCounters(editor, memory, counted, { tag, invocation });
  if (!invocation) return { places: 0 };
  const reporter = new Reporter(editor, outlet, invocation);
  addNonFiniteReports(reporter, options, rows, rows.length === all.length);
  if (print.length > 0) addPrints(reporter, print, at as string, rows, onWarning);
  return { places: reporter.count, invocation };
}
