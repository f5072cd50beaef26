import type { SourceReader } from "../jobs/write/embed.js";
import type { Names } from "../jobs/write/names.js";
import { planAddUnits, planAnnotate, planEmbed } from "../jobs/write/plans.js";
import type { NewUnit } from "../jobs/write/units.js";
import { rewrite, type WriteFileOptions } from "./rewrite.js";
import { expectNoSidecarAt } from "./sidecar-guard.js";

/** `annotate`, on files. Here and below, `output` may be `input`, and weights are copied a piece at a time. */
export async function annotateFile(
  input: string,
  output: string,
  names: Names,
  options: WriteFileOptions = {},
): Promise<void> {
  expectNoSidecarAt(output);
  await rewrite(input, output, options, (file) => ({ pieces: planAnnotate(file, names, options) }));
}

/** `addUnits`, on files. */
export async function addUnitsToFile(
  input: string,
  output: string,
  units: NewUnit[],
  options: WriteFileOptions = {},
): Promise<void> {
  expectNoSidecarAt(output);
  await rewrite(input, output, options, (file) => ({ pieces: planAddUnits(file, units, options) }));
}

/** Gives the names of the files that were embedded. */
export async function embedSourcesInFile(
  input: string,
  output: string,
  read: SourceReader,
  options: WriteFileOptions & {
    /** The paths of the sources, which may be added as they are read. If one is private, so is the output. */
    inputs?: string[];
  } = {},
): Promise<string[]> {
  expectNoSidecarAt(output);
  return (
    await rewrite(input, output, options, (file) => ({ ...planEmbed(file, read, options), secrets: options.inputs }))
  ).embedded;
}
