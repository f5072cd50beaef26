// A run's errors, as findings about the model that was run.
import { distinct, memoized } from "../../core/base/collections.js";
import type { ComparedLayer } from "../../jobs/compare/comparison.js";
import type { Histograms } from "../../jobs/compare/histograms.js";
import { EXACT_DB } from "../../jobs/compare/score.js";
import { layersOf } from "../../jobs/probe/model/layers.js";
import type { SpirvModule } from "../../model/module.js";
import type { OpenModel } from "../files/open-model.js";
import { clamp } from "../graph/geometry.js";
import { fact, section } from "../ui/details.js";
import { type Child, counted, html } from "../ui/dom.js";
import { histogramChart } from "./charts.js";
import { type Findings, type LayerFinding, placed } from "./findings.js";
import type { RunErrors } from "./results.js";

/** A sound layer of 8 bits is about this close, in dB. */
const CLOSE = 40;

const briefOf = ({ sqnr }: ComparedLayer): string =>
  sqnr === null ? "not matched" : sqnr >= EXACT_DB ? "exact" : `${sqnr.toFixed(1)} dB`;

function describe(row: ComparedLayer, histograms: Histograms | null, isFirst: boolean): Child[] {
  const { layer, reference, maxError, saturated, nonFinite, notes } = row;
  const facts = [
    ["SQNR", briefOf(row)],
    ["max error", maxError !== null && `${Number(maxError.toPrecision(3))}`],
    ["saturated", saturated > 0 && `${(100 * saturated).toFixed(1)}%`],
    ["NaN or Inf", nonFinite > 0 && counted(nonFinite, "value")],
    ["reference", reference !== null && (reference || "the model's output")],
    [reference === null ? "why" : "assumed", notes.join("; ")],
  ].filter((each): each is string[] => !!each[1]);
  return [
    isFirst && html("p", { class: "wrong" }, "This is the first layer to go wrong."),
    section(`Error of ${layer}`, facts, ([name, value]) => fact(name, value)),
    histograms && histogramChart(histograms),
  ];
}

export function errorFindings(name: string, results: RunErrors, owner: OpenModel): Findings {
  const { rows, first, summary, suspects, caveats, histograms, against } = results;
  const layersIn = memoized((module: SpirvModule) => module.graphs.flatMap((graph) => layersOf(module, graph)));
  const inexact = rows.flatMap(({ sqnr }) => (sqnr === null || sqnr >= EXACT_DB ? [] : sqnr));
  const cold = Math.round(Math.max(CLOSE, ...inexact));
  const firstAt = rows.findIndex(({ module, id }) => module === first?.module && id === first.id);
  const layers = rows.map((row, at): LayerFinding => {
    const module = owner.model.modules[row.module];
    const { operations = [] } =
      layersIn(module).find((layer) => layer.operations.some(({ id }) => id === row.id)) ?? {};
    return {
      name: row.layer,
      ...placed(owner, [{ module, operations }], row.id),
      brief: briefOf(row),
      heat: clamp(1 - (row.sqnr ?? cold) / cold, 0, 1),
      level: row.sqnr === null ? null : Math.min(row.sqnr, cold),
      describe: () => describe(row, histograms[at], at === firstAt),
    };
  });
  return {
    name: `Error of ${name} against ${against}`,
    noun: "SQNR",
    results,
    layers,
    first: layers[firstAt],
    verdict: [
      ...summary.split("\n"),
      ...(suspects.length > 0
        ? [`The cause may also be in ${distinct(suspects.map(({ layer }) => layer)).join(", ")}.`]
        : []),
      ...caveats,
    ],
    scale: [`${cold} dB`, "0 dB"],
  };
}
