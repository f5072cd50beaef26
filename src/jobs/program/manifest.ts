// program.json, which lists what a probed program's folder keeps. See docs/shader-probes.md.
import { decodeUtf8 } from "../../core/base/bytes.js";
import { SpirvError } from "../../core/base/errors.js";
import type { LineQuery } from "../../model/find/query.js";
import { sha256Of } from "../../symbols/store/format.js";
import type { ShaderResult } from "./program-probes.js";
import { loopLines, notesOn, type Summary, verdictOf } from "./summary.js";

export const PROGRAM_MANIFEST = "program.json";
const FORMAT = "spirv-debuginfo program";
const VERSION = 1;
/** The name of a shader's module or counts. */
export const SHADER_FILE = /^[\da-f]{8}(-[\da-f]{8})?\.(spv|bin)$/;
export const COUNTS_FILE = /^[\da-f]{8}-[\da-f]{8}\.bin$/;

export interface ListedShader extends Pick<ShaderResult, "label" | "tag" | "hasRun" | "reports"> {
  /** The names of its files. */
  module: string;
  counts: string | null;
}

export interface ProgramManifest {
  shaders: ListedShader[];
  unprobed: unknown[];
  invocation?: readonly number[];
  ignored: LineQuery[];
  /** As the summary had them. */
  verdict: string;
  loops: string[];
  notes: string[];
}

const areText = (list: unknown[]): boolean => list.every((each) => typeof each === "string");

function isSound({ shaders, unprobed, ignored, verdict, loops, notes }: ProgramManifest): boolean {
  const isShader = ({ label, tag, module, counts, reports }: ListedShader): boolean =>
    areText([label, tag]) &&
    [module, counts ?? module].every((name) => SHADER_FILE.test(name)) &&
    reports.every(
      ({ id, count, subject, first }) =>
        [id, count].every(Number.isInteger) && areText([subject, ...first.map(({ text }) => text)]),
    );
  return (
    shaders.every(isShader) &&
    Array.isArray(unprobed) &&
    areText([verdict, ...loops.values(), ...notes.values(), ...ignored.map(({ file }) => file)])
  );
}

export function parseProgramManifest(bytes: Uint8Array, name: string): ProgramManifest {
  let fault = "is damaged, or is not one that probe wrote";
  try {
    const manifest = JSON.parse(decodeUtf8(bytes).trim());
    if (manifest.format === FORMAT && manifest.version > VERSION) fault = "is from a later release";
    else if (manifest.format === FORMAT && isSound(manifest)) return manifest;
  } catch {
    // Text that is not JSON, and JSON that lacks a list, get the same message.
  }
  throw new SpirvError("bad-run", `${name} ${fault}`, 0);
}

export const filesListedIn = ({ shaders }: ProgramManifest): string[] =>
  shaders.flatMap(({ module, counts }) => [module, counts ?? []].flat());

/** The files of a run's folder, by name. The manifest is the last. */
export function programFolder(summary: Summary, ignored: LineQuery[]): Map<string, Uint8Array> {
  const { run, probes } = summary;
  const files = new Map<string, Uint8Array>();
  const add = (name: string, bytes: Uint8Array): string => {
    files.set(name, bytes);
    return name;
  };
  const shaders = run.shaders.map(({ bytes, module: _, counts, ...rest }) => ({
    ...rest,
    module: add(`${rest.tag}.spv`, bytes),
    counts: counts && add(`${rest.tag}-${sha256Of(counts).slice(0, 8)}.bin`, counts),
  }));
  const said = {
    verdict: verdictOf(summary),
    loops: summary.loops.map((loop) => loopLines(loop).join("\n")),
    notes: notesOn(summary),
  };
  const manifest = {
    format: FORMAT,
    version: VERSION,
    ...run,
    ...said,
    invocation: probes.invocation,
    ignored,
    shaders,
  };
  add(PROGRAM_MANIFEST, new TextEncoder().encode(`${JSON.stringify(manifest, null, 1)}\n`));
  return files;
}
