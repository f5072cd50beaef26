// What probes found, as plain data. The command works it out for the files that it is given, and the page for those dropped on it.
import { toBase64 } from "@exodus/bytes/base64.js";
import { decodeText } from "../../core/io/text-input.js";
import type { ModelComparison } from "../compare/compare-models.js";
import { compareResults } from "../compare/compare-run.js";
import type { RunComparison } from "../compare/comparison.js";
import { type Histograms, histogramsOf } from "../compare/histograms.js";
import type { ProbeRun, Reference } from "../compare/tensors.js";
import type { ProgramManifest } from "../program/manifest.js";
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

/** Each shader's `counts` are its buffer, in base64. */
export interface ProgramResults extends ProgramManifest {
  kind: "program";
}

/** Why a file that a served page follows cannot be shown as it now is. */
interface Fault {
  kind: "fault";
  message: string;
}

export type Results = RunErrors | ModelChanges | LogReports | ProgramResults | Fault;

export const ANOTHER_BUILD = "the run is of another model or build, so probe this one and run that";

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

export function logReports(log: Uint8Array | string): LogReports {
  const { sites, hasOverflowed, silence } = LogTally.of(decodeText(log).text);
  return { kind: "reports", sites: [...sites.values()], hasOverflowed, silence };
}

/** `read` gives a file of the program's folder. */
export function programResults(manifest: ProgramManifest, read: (name: string) => Uint8Array): ProgramResults {
  const shaders = manifest.shaders.map((shader) => ({
    ...shader,
    counts: shader.counts && toBase64(read(shader.counts)),
  }));
  return { ...manifest, kind: "program", shaders };
}
