// Which layers of two models differ, and how.

import { addTo, distinct, groupBy, memoized } from "../../core/base/collections.js";
import { SpirvError } from "../../core/base/errors.js";
import type { Operation } from "../../core/graph/types.js";
import { chosenModules, type ModuleChoice } from "../../model/choose-module.js";
import type { SpirvModule } from "../../model/module.js";
import { attributesOf } from "../../model/operators.js";
import { delegatesOf } from "../../model/segments.js";
import { layersOf } from "../probe/model/layers.js";
import { debugInfoAdvice } from "../text/advice.js";
import { attributeText, tensorText } from "../text/describe.js";
import { plural } from "../text/plural.js";
import type { OpenFile } from "../write/pieces.js";
import { Constants } from "./constants.js";
import { cpuChanges, fromTo } from "./cpu-changes.js";

/** A layer that two models do not share as it is. */
export interface LayerChange {
  /** As `size` names it. What a `.pte` does outside its delegates is "(CPU)". */
  layer: string;
  /** From the first model to the second. */
  change: "added" | "removed" | "changed";
  /** One sentence for each difference. */
  details: string[];
}

/** What `compare --json` prints for two models. */
export interface ModelComparison {
  /** "wrong" if they differ; "unchecked" if they do not, as far as can be told, but some weights lie in other files. */
  verdict: "wrong" | "sound" | "unchecked";
  /** In run order, with the removed layers last. */
  rows: LayerChange[];
}

interface Placed extends Operation {
  module: SpirvModule;
  constants: Constants;
  /** Where each operand comes from, by the layer and the operator that give it; null for a constant. */
  sources: (string | null)[];
}

interface Options {
  module?: ModuleChoice;
  /** How a stripped model's sidecar is given, for the advice. */
  give?: string;
}

const CPU = "(CPU)";

/** Each layer of some modules, under the name that a `LayerChange` has. */
export function namedLayers(modules: SpirvModule[]): { name: string; module: SpirvModule; operations: Operation[] }[] {
  const methods = distinct(modules.map((module) => delegatesOf(module)[0]?.method));
  return modules.flatMap((module) => {
    const method = methods.length > 1 ? `${delegatesOf(module)[0]?.method}: ` : "";
    const layers = module.graphs.flatMap((graph) => layersOf(module, graph));
    return layers.map(({ name, operations }) => ({ name: method + name, module, operations }));
  });
}

function operatorsByLayer(file: OpenFile, fileName: string, { module: choice, give }: Options): Map<string, Placed[]> {
  const { model } = file;
  const modules = chosenModules(model, choice).filter((module) => module.graphs.length > 0);
  const advice = modules.map((module) => debugInfoAdvice(module, model.container, give));
  if (advice.every(Boolean))
    throw new SpirvError("no-match", `${fileName} has no layers to compare: ${advice[0] ?? "it has no ML graph"}`);
  const constantsOf = memoized((module: SpirvModule) => new Constants(file, module));
  const layers = new Map<string, Placed[]>();
  const named = namedLayers(modules);
  const origins = new Map<string, string>();
  for (const { index, graphs } of modules)
    for (const [position, { id }] of graphs.flatMap(({ inputs }) => [...inputs.entries()]))
      origins.set(`${index} ${id}`, `input ${position}`);
  for (const { name, module, operations } of named)
    for (const [op, alike] of groupBy(operations, (each) => each.op))
      for (const [at, { id }] of alike.entries())
        origins.set(`${module.index} ${id}`, `${op}${at > 0 ? ` ${at + 1}` : ""} of ${name}`);
  for (const { name, module, operations } of named)
    for (const operation of operations) {
      const sources = operation.inputs.map(({ from }) => origins.get(`${module.index} ${from}`) ?? null);
      addTo(layers, name, { ...operation, module, sources, constants: constantsOf(module) });
    }
  return layers;
}

/** The ratio of a RESCALE's input step to its output step, where that is one number. */
function scaleText({ module, id }: Placed): string {
  const { multiplier, shift } = attributesOf(module, id);
  return Array.isArray(multiplier) && Array.isArray(shift)
    ? `${Number((+multiplier[0] / 2 ** +shift[0]).toPrecision(7))}`
    : "";
}

function operatorChanges(before: Placed, after: Placed): string[] {
  const { op } = after;
  const [old, fresh] = [before, after].map(({ module, id }) => attributesOf(module, id));
  const [oldShapes, freshShapes] = [before, after].map(({ results }) => results.map(tensorText).join(", "));
  const isScale = (name: string | null): boolean => op === "RESCALE" && (name === "multiplier" || name === "shift");
  const settings = distinct([...Object.keys(old), ...Object.keys(fresh)]).filter((name) => !isScale(name));
  const data = after.inputs.flatMap(({ operand, from }, at) => {
    if (Object.hasOwn(fresh, operand ?? "") && Object.hasOwn(old, operand ?? "")) return [];
    const change = before.constants.changeTo(before.inputs[at]?.from ?? 0, after.constants, from);
    return change === null
      ? []
      : `${op} ${isScale(operand) ? `scales (${operand})` : (operand ?? `input ${at}`)}: ${change}`;
  });
  return [
    ...fromTo(`${op} result`, oldShapes, freshShapes),
    ...settings.flatMap((name) =>
      fromTo(`${op} ${name}`, attributeText(old[name] ?? null), attributeText(fresh[name] ?? null)),
    ),
    ...fromTo(`${op} scale`, scaleText(before) || "for each channel", scaleText(after) || "for each channel"),
    ...data,
  ];
}

function layerChanges(before: Placed[], after: Placed[]): string[] {
  const [oldOps, freshOps] = [before, after].map((operators) => operators.map(({ op }) => op));
  // Operators are paired by their type and their place among those of that type, where both models have as many.
  const pairs = distinct(freshOps).flatMap((op) => {
    const [old, fresh] = [before, after].map((operators) => operators.filter((each) => each.op === op));
    return old.length === fresh.length ? fresh.map((each, at) => [old[at], each]) : [];
  });
  const changes = pairs.flatMap(([old, fresh]) => operatorChanges(old, fresh));
  return distinct([...fromTo("operators", oldOps.join(" "), freshOps.join(" ")), ...changes]);
}

/** Both have the same operators, in the same order. */
function wiringChanges(before: Placed[], after: Placed[]): string[] {
  return after.flatMap(({ op, inputs, sources }, at) =>
    sources.flatMap((source, position) =>
      fromTo(
        `${op} ${inputs[position].operand ?? `input ${position}`}`,
        before[at].sources[position] ?? "a constant",
        source ?? "a constant",
      ),
    ),
  );
}

/** The files must have been decoded with their constants and the places of their weights. */
export function compareOpenModels(files: OpenFile[], names: string[], options: Options = {}): ModelComparison {
  const [before, after] = files.map((file, side) => operatorsByLayer(file, names[side], options));
  const rows = distinct([...after.keys(), ...before.keys()]).map((layer): LayerChange => {
    const [old, fresh] = [before.get(layer), after.get(layer)];
    if (old && fresh) return { layer, change: "changed", details: layerChanges(old, fresh) };
    const details = [`operators: ${(old ?? fresh ?? []).map(({ op }) => op).join(" ")}`];
    return { layer, change: fresh ? "added" : "removed", details };
  });
  // An operator that is added or removed rewires what follows it, which is then no news.
  if (rows.every(({ change, details }) => change === "changed" && !details[0]?.startsWith("operators")))
    for (const { layer, details } of rows)
      details.push(...wiringChanges(before.get(layer) ?? [], after.get(layer) ?? []));
  const { details, isWhole } = cpuChanges(files);
  const changed = [...rows, { layer: CPU, change: "changed" as const, details }].filter(
    (row) => row.details.length > 0,
  );
  return { verdict: changed.length > 0 ? "wrong" : isWhole ? "sound" : "unchecked", rows: changed };
}

export function changesText({ rows, verdict }: ModelComparison): string {
  if (rows.length > 0) return `${plural(rows.length, "layer")} ${rows.length === 1 ? "differs" : "differ"}.`;
  return verdict === "sound"
    ? "No layer differs."
    : "No layer differs, but what runs on the CPU was not checked, since its weights or steps are not in both files.";
}
