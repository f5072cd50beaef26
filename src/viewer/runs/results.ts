// What a probe found, as plain data. The command works it out for the files that it is given, and the page for those dropped on it.
import { cached } from "../../core/base/collections.js";
import { splitLines } from "../../core/sources/source-lines.js";
import type { ModelComparison } from "../../jobs/compare/compare-models.js";
import { compareResults } from "../../jobs/compare/compare-run.js";
import type { RunComparison } from "../../jobs/compare/comparison.js";
import { type Histograms, histogramsOf } from "../../jobs/compare/histograms.js";
import type { ProbeRun, Reference } from "../../jobs/compare/tensors.js";
import { OVERFLOW, reportIn, saidBy, subjectOf } from "../../jobs/symbolize/report-lines.js";

export interface RunErrors extends RunComparison {
  kind: "errors";
  /** What the run was held to. */
  against: string;
  /** The SHA-256 of the model that was run. */
  model: string;
  /** One for each row. */
  histograms: (Histograms | null)[];
}

export interface ModelChanges extends ModelComparison {
  kind: "changes";
  /** The earlier model. */
  against: string;
}

/** The reports of one subject from one instruction. */
export interface Tally {
  tag: string;
  id: number;
  subject: string;
  count: number;
  /** The invocation and values of the first. */
  first: string;
}

export interface Reports {
  kind: "reports";
  /** In the order of the log. */
  tallies: Tally[];
  hasOverflowed: boolean;
}

/** Why a file that a served page follows cannot be shown as it now is. */
interface Fault {
  kind: "fault";
  message: string;
}

export type Results = RunErrors | ModelChanges | Reports | Fault;

export const ANOTHER_BUILD = "the run is of another model or build, so probe this one and run that";

export async function runErrors(run: ProbeRun, reference: Reference, against: string): Promise<RunErrors> {
  const histograms: RunErrors["histograms"] = [];
  const comparison = await compareResults(run, reference, {
    onLayer: (pairing) => histograms.push(pairing ? histogramsOf(pairing) : null),
  });
  return { kind: "errors", ...comparison, against, model: run.manifest.model, histograms };
}

export function reportsIn(log: string): Reports {
  const tallies = new Map<string, Tally>();
  for (const report of splitLines(log).flatMap((line) => reportIn(line) ?? [])) {
    const { tag, id } = report;
    const subject = subjectOf(report);
    cached(tallies, `${tag} ${id} ${subject}`, () => ({ tag, id, subject, count: 0, first: saidBy(report) })).count++;
  }
  return { kind: "reports", tallies: [...tallies.values()], hasOverflowed: OVERFLOW.test(log) };
}
