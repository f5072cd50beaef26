import { existsSync } from "node:fs";
import { join } from "node:path";
import { shownPath } from "../../base/addresses.js";
import { isSpirvError, SpirvError } from "../../base/errors.js";
import { resolveLimits } from "../../base/limits.js";
import { compareOpenModels, type ModelComparison } from "../../compare/compare-models.js";
import { compareResults, type RunComparison } from "../../compare/compare-run.js";
import { type ProbeRun, referenceOfArchive, referenceOfRun } from "../../compare/tensors.js";
import type { SyncOptions } from "../../decode/options.js";
import { readNpy } from "../../io/npy.js";
import { chosenModules } from "../../model/choose-module.js";
import { MANIFEST } from "../../probe/model/manifest.js";
import { debugInfoAdvice } from "../../text/advice.js";
import { withSource } from "../files.js";
import { seekable } from "../seekable.js";
import { isFolder } from "../walk.js";
import { type WriteFileOptions, withFile } from "../write-files.js";
import { isProbeFolder, manifestIn, readWhole } from "./folder.js";

const RUN_IT = "run `scenario_runner --scenario scenario.json` in that folder";

function openRun(folder: string): ProbeRun {
  if (!existsSync(folder)) throw new SpirvError("source-failed", `there is no folder called ${folder}`);
  if (!isProbeFolder(folder))
    throw new SpirvError("bad-run", `${folder} has no ${MANIFEST}, so probe did not write it`);
  const manifest = manifestIn(folder);
  const { taps } = manifest;
  if (taps.length === 0)
    throw new SpirvError("bad-run", `the probe in ${folder} saves no layer, so there is nothing to compare`);
  const missing = taps.filter(({ result }) => !existsSync(join(folder, result)));
  if (missing.length === taps.length)
    throw new SpirvError("bad-run", `${folder} has no results, so its run did not finish or start: ${RUN_IT}`);
  const unfinished = (fault: string): SpirvError =>
    new SpirvError("bad-run", `the run in ${folder} did not finish, since ${fault}: ${RUN_IT}`);
  if (missing.length > 0)
    throw unfinished(`${missing.length} of its ${taps.length} results are missing, such as ${missing[0].result}`);
  return {
    manifest,
    async read(file) {
      try {
        return readNpy(readWhole(join(folder, file)), file);
      } catch (error) {
        throw isSpirvError(error, "bad-array") ? unfinished(error.message) : error;
      }
    },
  };
}

/**
 * Holds each layer of a probe's run to a reference, and names the first where the error jumps. `reference` is an `.npz`
 * of PyTorch's activations, keyed by module path, or the folder of another run.
 */
export async function compareRun(
  folder: string,
  reference: string,
  options: Pick<SyncOptions, "signal" | "limits"> = {},
): Promise<RunComparison> {
  const { signal, limits } = options;
  const run = openRun(folder);
  if (isFolder(reference)) return compareResults(run, referenceOfRun(openRun(reference)), signal);
  const { openNpz } = await import("../../io/npz.js");
  return withSource(reference, false, async (source) => {
    const archive = await openNpz(await seekable(source, resolveLimits(limits), { signal }), shownPath(reference));
    return compareResults(run, referenceOfArchive(archive), signal);
  });
}

/** The layers in which two `.vgf` or `.pte` files differ: in operators, shapes, attributes, scales or weights. */
export function compareModels(before: string, after: string, options: WriteFileOptions = {}): Promise<ModelComparison> {
  const whole = { ...options, keepConstants: true, locateWeights: true };
  return withFile(before, "-", whole, (old) =>
    withFile(after, "-", whole, async (fresh) => {
      const modules = [old, fresh].map(({ model }, side) => {
        const graphs = chosenModules(model, options.module).filter((module) => module.graphs.length > 0);
        const advice =
          graphs.length === 0
            ? "it has no ML graph"
            : graphs.every((module) => debugInfoAdvice(module, model.container)) &&
              debugInfoAdvice(graphs[0], model.container);
        if (advice)
          throw new SpirvError(
            "no-match",
            `${shownPath(side === 0 ? before : after)} has no layers to compare: ${advice}`,
          );
        return graphs;
      });
      return compareOpenModels([old, fresh], modules);
    }),
  );
}
