// A run's errors, as findings about the model that was run.
import { groupBy, memoized } from "../../core/base/collections.js";
import type { Operation } from "../../core/graph/types.js";
import {
  type ComparedLayer,
  decibelText,
  isRuined,
  type LayerLoss,
  suspectsText,
} from "../../jobs/compare/comparison.js";
import type { Histograms } from "../../jobs/compare/histograms.js";
import { EXACT_DB } from "../../jobs/compare/score.js";
import { layersOf } from "../../jobs/probe/model/layers.js";
import type { RunErrors } from "../../jobs/view/results.js";
import type { SpirvModule } from "../../model/module.js";
import type { OpenModel } from "../files/open-model.js";
import { clamp } from "../graph/geometry.js";
import { fact, section } from "../ui/details.js";
import { type Child, counted, html } from "../ui/dom.js";
import { histogramChart } from "./charts.js";
import { type Findings, type LayerFinding, placed } from "./findings.js";

/** A sound layer of 8 bits is about this close, in dB. */
const CLOSE = 40;

/** All that is known of one layer. One that was not probed has only a loss. */
interface Layer extends Pick<LayerFinding, "name" | "operators" | "address"> {
  row?: ComparedLayer;
  loss?: LayerLoss;
  histograms?: Histograms | null;
  isFirst: boolean;
}

type Fact = [name: string, value: string | false];

const percent = (share: number): string | false => share > 0 && `${(100 * share).toFixed(1)}%`;

function rowBrief({ row }: Layer): string {
  if (!row) return "not probed";
  if (isRuined(row)) return "NaN or Inf";
  return row.sqnr === null ? "not matched" : decibelText(row.sqnr);
}

const lossBrief = ({ loss }: Layer): string => (loss ? decibelText(loss.own) : "unknown");

function factSection(title: string, facts: Fact[]): Child {
  return section(
    title,
    facts.filter(([, value]) => value),
    ([name, value]) => fact(name, value),
  );
}

function describe(layer: Layer, isRecorded: boolean): Child[] {
  const { name, row, loss, histograms, isFirst } = layer;
  return [
    isFirst && html("p", { class: "wrong" }, "This is the first layer to go wrong."),
    loss &&
      factSection(`What quantising loses in ${name}`, [
        ["by itself", decibelText(loss.own)],
        ["in all", decibelText(loss.total)],
        ["saturated", percent(loss.saturated)],
        ["operator", loss.op],
        ["note", loss.notes.join("; ")],
      ]),
    row &&
      factSection(isRecorded ? "The device, against the exported graph" : `Error of ${name}`, [
        ["SQNR", rowBrief(layer)],
        ["max error", row.maxError !== null && `${Number(row.maxError.toPrecision(3))}`],
        ["saturated", !loss && percent(row.saturated)],
        ["NaN or Inf", row.nonFinite > 0 && counted(row.nonFinite, "value")],
        ["reference", row.reference !== null && (row.reference || "the model's output")],
        [row.reference === null ? "why" : "assumed", row.notes.join("; ")],
      ]),
    histograms && histogramChart(histograms),
  ];
}

/** A layer may have several results. Each has the operators since the one before it, and the last has the rest too. */
function operationsByRow(rows: ComparedLayer[], owner: OpenModel): Map<ComparedLayer, Operation[]> {
  const layersById = memoized((module: SpirvModule) => {
    const layers = module.graphs.flatMap((graph) => layersOf(module, graph));
    return new Map(layers.flatMap(({ operations }) => operations.map(({ id }) => [id, operations])));
  });
  const byRow = new Map<ComparedLayer, Operation[]>();
  for (const [operations, own] of groupBy(
    rows,
    ({ module, id }) => layersById(owner.model.modules[module]).get(id) ?? null,
  )) {
    const ends = own.map(({ id }) => operations.findIndex((each) => each.id === id) + 1);
    for (const [at, row] of own.entries()) {
      const start = Math.max(0, ...ends.filter((end) => end < ends[at]));
      byRow.set(row, operations.slice(start, ends[at] === Math.max(...ends) ? undefined : ends[at]));
    }
  }
  return byRow;
}

/** In run order. */
function layersIn(results: RunErrors, owner: OpenModel): Layer[] {
  const { rows, keys, losses = [], first, firstRow, histograms } = results;
  const operations = operationsByRow(rows, owner);
  const byNode = new Map(losses.map((loss) => [loss.node, loss]));
  const isAccused = (node: string): boolean => firstRow < 0 && node === first?.reference;
  const probed = rows.map((row, at): Layer => {
    const pieces = [{ module: owner.model.modules[row.module], operations: operations.get(row) ?? [] }];
    const isFirst = at === firstRow || isAccused(keys[at]);
    return {
      name: row.layer,
      ...placed(owner, pieces, row.id),
      row,
      loss: byNode.get(keys[at]),
      histograms: histograms[at],
      isFirst,
    };
  });
  const isProbed = new Set(probed.map(({ loss }) => loss));
  const unprobed = losses.flatMap((loss) =>
    isProbed.has(loss) ? [] : { name: loss.layer, operators: [], loss, isFirst: isAccused(loss.node) },
  );
  // One with no loss stays after the probed layer before it.
  const positions = new Map(losses.map((loss, at) => [loss, at]));
  let last = -1;
  const ordered = [...probed, ...unprobed].map((layer): [number, Layer] => {
    last = positions.get(layer.loss as LayerLoss) ?? last;
    return [last, layer];
  });
  return ordered.sort(([a], [b]) => a - b).map(([, layer]) => layer);
}

/** With a recorded reference there are two figures, and the one that shows the fault comes first. */
export function errorFindings(name: string, results: RunErrors, owner: OpenModel): Findings[] {
  const { rows, summary, caveats, against, losses, firstRow, verdict } = results;
  const all = layersIn(results, owner);
  const graphs = owner.parts.filter(({ graph }) => graph);
  const parts = graphs.filter(({ module, graph }) =>
    rows.some((row) => row.module === module.index && module.code.bodyAt(module.code.rowOf(row.id))?.id === graph?.id),
  );
  const covered =
    parts.length < graphs.length ? [`This run covers ${parts.length} of the model's ${graphs.length} graphs.`] : [];
  const lens = (
    figureOf: (layer: Layer) => number | null,
    briefs: ((layer: Layer) => string)[],
  ): Omit<Findings, "name" | "noun"> => {
    const cold = Math.round(
      Math.max(CLOSE, ...all.map(figureOf).flatMap((sqnr) => (sqnr === null || sqnr >= EXACT_DB ? [] : sqnr))),
    );
    const layers = all.map((layer): LayerFinding => {
      const [sqnr, [brief, other]] = [figureOf(layer), briefs.map((briefOf) => briefOf(layer))];
      const level = sqnr === null ? null : Math.min(sqnr, cold);
      return {
        ...layer,
        brief,
        other,
        heat: clamp(1 - (sqnr ?? cold) / cold, 0, 1),
        level,
        describe: () => describe(layer, !!losses),
      };
    });
    return {
      results,
      parts,
      layers,
      first: layers[all.findIndex(({ isFirst }) => isFirst)],
      verdict: [summary.replace("\n", " "), ...covered, ...suspectsText(results), ...caveats],
      scale: [`${cold} dB`, "0 dB"],
    };
  };
  const ofRow = ({ row }: Layer): number | null => (row && isRuined(row) ? 0 : (row?.sqnr ?? null));
  if (parts.length === 0) return [];
  if (!losses)
    return [
      {
        ...lens(ofRow, [rowBrief]),
        name: `Error of ${name} against ${against}`,
        noun: "SQNR",
        caption: "the reference",
      },
    ];
  const device: Findings = {
    ...lens(ofRow, [rowBrief, lossBrief]),
    name: `Device error of ${name} against ${against}`,
    noun: "Device",
    otherNoun: "Quantising",
    caption: "the exported graph",
  };
  const quantising: Findings = {
    ...lens(({ loss }) => loss?.own ?? null, [lossBrief, rowBrief]),
    name: `Quantising loss of ${name} against ${against}`,
    noun: "Quantising",
    otherNoun: "Device",
    caption: "the float model, from exact inputs",
  };
  return firstRow >= 0 || verdict === "unchecked" ? [device, quantising] : [quantising, device];
}
