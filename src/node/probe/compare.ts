import { existsSync } from "node:fs";
import { join } from "node:path";
import { shownPath } from "../../core/base/addresses.js";
import { SpirvError } from "../../core/base/errors.js";
import { compareOpenModels, type ModelComparison } from "../../jobs/compare/compare-models.js";
import { compareResults } from "../../jobs/compare/compare-run.js";
import type { RunComparison } from "../../jobs/compare/comparison.js";
import { openRun } from "../../jobs/compare/open-run.js";
import { fitSidecars } from "../../jobs/compare/sidecars.js";
import { type ProbeRun, type Reference, referenceOfArchive, referenceOfRun } from "../../jobs/compare/tensors.js";
import { MANIFEST } from "../../jobs/probe/model/manifest.js";
import type { OpenFile } from "../../jobs/write/pieces.js";
import { decode } from "../../model/decode/decode.js";
import { type SyncOptions, withHeadersTied } from "../../model/decode/options.js";
import type { Model } from "../../model/model.js";
import { readDebugInfo } from "../debug-info-file.js";
import type { FileOptions } from "../decode-file.js";
import { readWhole } from "../disk.js";
import { type WriteFileOptions, withFile } from "../rewrite.js";
import { storesOf } from "../store/open.js";
import { isFolder } from "../walk.js";
import { withArchive } from "./archive.js";
import { isProbeFolder, manifestIn } from "./folder.js";

function runIn(folder: string): ProbeRun {
  if (!existsSync(folder)) throw new SpirvError("source-failed", `there is no folder called ${folder}`);
  if (!isProbeFolder(folder))
    throw new SpirvError("bad-run", `${folder} has no ${MANIFEST}, so probe did not write it`);
  return openRun({
    name: folder,
    manifest: manifestIn(folder),
    has: (file) => existsSync(join(folder, file)),
    read: (file) => readWhole(join(folder, file)),
  });
}

export async function withRun<T>(
  folder: string,
  reference: string,
  { signal, limits }: Pick<SyncOptions, "signal" | "limits">,
  use: (run: ProbeRun, reference: Reference) => Promise<T>,
): Promise<T> {
  const run = runIn(folder);
  if (isFolder(reference)) return use(run, referenceOfRun(runIn(reference)));
  return withArchive(reference, { signal, limits }, async (archive, name) =>
    use(run, await referenceOfArchive(archive, name)),
  );
}

/**
 * Holds each layer of a probe's run to a reference, and names the first where the error jumps. `reference` is an `.npz`,
 * recorded at the export or keyed by module path, or the folder of another run.
 */
export async function compareRun(
  folder: string,
  reference: string,
  options: Pick<SyncOptions, "signal" | "limits"> = {},
): Promise<RunComparison> {
  return withRun(folder, reference, options, (run, theirs) => compareResults(run, theirs, options));
}

/** Options for `compareModels`. */
export interface CompareModelsOptions extends WriteFileOptions, Pick<FileOptions, "store" | "build" | "onStoreFile"> {
  /** For stripped models: the paths of their sidecars or twins. Each goes to whichever it fits. */
  sidecar?: string | string[];
}

/** The layers in which two `.vgf` or `.pte` files differ: in operators, shapes, attributes, scales or weights. */
export async function compareModels(
  before: string,
  after: string,
  given: CompareModelsOptions = {},
): Promise<ModelComparison> {
  const tied = withHeadersTied(given, [before, after]);
  const options = { ...tied, sidecar: undefined, keepConstants: true, locateWeights: true };
  const sidecars = await Promise.all([given.sidecar ?? []].flat().map((path) => readDebugInfo(path, options)));
  const store = given.store && storesOf(options);
  const described = async (files: OpenFile[]): Promise<OpenFile[]> => {
    const fits = await fitSidecars(files, sidecars, (file, sidecar) =>
      decode(file, { ...options, store: undefined, sidecar }),
    );
    const modelOf = (file: OpenFile): Promise<Model> | Model =>
      store ? decode(file, { ...options, store }) : file.model;
    return Promise.all(files.map(async (file, at) => ({ ...file, model: fits[at] ?? (await modelOf(file)) })));
  };
  return withFile(before, "-", options, (old) =>
    withFile(after, "-", options, async (fresh) =>
      compareOpenModels(await described([old, fresh]), [before, after].map(shownPath), options),
    ),
  );
}
