// What probes found, as plain data. The command works it out for the files that it is given, and the page for those dropped on it.

import { hasAscii } from "../../core/base/bytes.js";
import { groupBy } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import { decodeText } from "../../core/io/text-input.js";
import { decodeSync } from "../../model/decode/decode-sync.js";
import type { ModelComparison } from "../compare/compare-models.js";
import { compareResults } from "../compare/compare-run.js";
import type { RunComparison } from "../compare/comparison.js";
import { type Histograms, histogramsOf } from "../compare/histograms.js";
import type { ProbeRun, Reference } from "../compare/tensors.js";
import { MANIFEST } from "../probe/model/manifest.js";
import { startsAsCounts } from "../probe/shader/marks.js";
import { type ExecutionRow, executions } from "../profile/executions.js";
import { withoutHash } from "../program/labels.js";
import type { ListedShader, ProgramManifest } from "../program/manifest.js";
import { LogTally, type TaggedReports } from "../symbolize/log-tally.js";

export interface RunErrors extends RunComparison {
  kind: "errors";
  /** What the run was held to. */
  against: string;
  /** The SHA-256 of the model that was run. */
  model: string;
  /** The position of `first` among the rows; -1 if it is accused for its own loss, or there is none. */
  firstRow: number;
  /** For each row. A key is the `node` of a loss, and the losses are in run order. */
  keys: string[];
  histograms: (Histograms | null)[];
}

export interface ModelChanges extends ModelComparison {
  kind: "changes";
  /** The earlier model. */
  against: string;
  /** The SHA-256 of the later one. */
  model: string;
}

export interface LogReports extends Pick<LogTally, "hasOverflowed" | "silence"> {
  kind: "reports";
  sites: TaggedReports[];
}

export interface ProgramResults extends Omit<ProgramManifest, "shaders"> {
  kind: "program";
  /** A label has the hash of the program's own module, so it is the same in every run of that, however it was probed. */
  shaders: (Pick<ListedShader, "label" | "hasRun" | "reports"> & { lines: ExecutionRow[] })[];
}

/** One of a program's probed shaders, as a file of the page. */
export interface ProgramShader {
  /** It outlasts an edit, where that leaves it unlike the others'. */
  name: string;
  label: string;
  bytes: Uint8Array;
}

/** Why a file that a served page follows cannot be shown as it now is. */
interface Fault {
  kind: "fault";
  message: string;
}

export type Results = RunErrors | ModelChanges | LogReports | ProgramResults | Fault;

export const ANOTHER_BUILD =
  "the run is of another model or build, so give the file that was probed, or probe this one and run that";

export async function runErrors(run: ProbeRun, reference: Reference, against: string): Promise<RunErrors> {
  const histograms: RunErrors["histograms"] = [];
  const comparison = await compareResults(run, reference, {
    onLayer: (pairing) => histograms.push(pairing ? histogramsOf(pairing) : null),
  });
  const { rows, first, losses } = comparison;
  const { model, taps } = run.manifest;
  const byNode = new Map(losses?.map((loss) => [loss.node, loss]));
  return {
    kind: "errors",
    ...comparison,
    losses: reference.recording?.layers.flatMap(({ key }) => byNode.get(key) ?? []),
    against,
    model,
    firstRow: first ? rows.indexOf(first) : -1,
    keys: taps.map(({ key }) => key),
    histograms,
  };
}

/** `start` is that of a file which was given as a run's results. */
export function expectNoLoneArray(start: Uint8Array, name: string): void {
  if (!hasAscii(start, 1, "NUMPY") || startsAsCounts(start)) return;
  const remedy = `for a model's run, give its whole folder, with ${MANIFEST}`;
  throw new SpirvError("bad-run", `${name} is one array, and not a probe's counts: ${remedy}`);
}

export function logReports(log: Uint8Array | string): LogReports {
  const { sites, hasOverflowed, silence } = LogTally.of(decodeText(log).text);
  return { kind: "reports", sites: [...sites.values()], hasOverflowed, silence };
}

/** `read` gives a file of the program's folder. */
export function openProgram(
  manifest: ProgramManifest,
  read: (name: string) => Uint8Array,
): { files: ProgramShader[]; results: ProgramResults } {
  const namesakes = groupBy(manifest.shaders, ({ label }) => withoutHash(label));
  const files = manifest.shaders.map(({ label, module }) => ({
    name: namesakes.get(withoutHash(label))?.length === 1 ? withoutHash(label) : label,
    label,
    bytes: read(module),
  }));
  const shaders = manifest.shaders.map(({ label, hasRun, reports, counts }, at) => {
    const counted =
      counts === null ? [] : [{ module: decodeSync(files[at].bytes).modules[0], buffers: [read(counts)] }];
    return { label, hasRun, reports, lines: executions(counted).rows };
  });
  return { files, results: { ...manifest, kind: "program", shaders } };
}
