import { isSpirvError, SpirvError } from "../../core/base/errors.js";
import { readNpy } from "../../core/io/npy.js";
import type { Manifest } from "../probe/model/manifest.js";
import type { ProbeRun } from "./tensors.js";

const RUN_IT = "run `scenario_runner --scenario scenario.json` in that folder";

/** A probe's folder, on a disk or dropped on a page. */
export interface RunFolder {
  name: string;
  manifest: Manifest;
  has(file: string): boolean;
  read(file: string): Uint8Array;
}

export function openRun({ name, manifest, has, read }: RunFolder): ProbeRun {
  const { taps } = manifest;
  if (taps.length === 0)
    throw new SpirvError("bad-run", `the probe in ${name} saves no layer, so there is nothing to compare`);
  const missing = taps.filter(({ result }) => !has(result));
  if (missing.length === taps.length)
    throw new SpirvError("bad-run", `${name} has no results, so its run did not finish or start: ${RUN_IT}`);
  const unfinished = (fault: string): SpirvError =>
    new SpirvError("bad-run", `the run in ${name} did not finish, since ${fault}: ${RUN_IT}`);
  if (missing.length > 0)
    throw unfinished(`${missing.length} of its ${taps.length} results are missing, such as ${missing[0].result}`);
  return {
    manifest,
    async read(file) {
      try {
        return readNpy(read(file), file);
      } catch (error) {
        throw isSpirvError(error, "bad-array") ? unfinished(error.message) : error;
      }
    },
  };
}
