import { basename } from "node:path";
import { shownPath } from "../../core/base/addresses.js";
import { setNamed } from "../../core/grammar/sets.js";
import type { Graph, Port } from "../../core/graph/types.js";
import type { Location } from "../../core/lookup/location.js";
import { countTextLines } from "../../core/sources/source-lines.js";
import { dump as dumpOf } from "../../jobs/export/dump.js";
import { dotLines, toModelExplorer } from "../../jobs/export/graph-exports.js";
import { toNames } from "../../jobs/export/names-file.js";
import { toSourceMap } from "../../jobs/export/source-map.js";
import { placedSteps } from "../../jobs/export/steps.js";
import { debugInfoAdvice, noModulesAdvice } from "../../jobs/text/advice.js";
import {
  attributesText,
  functionText,
  hex,
  nameText,
  placeText,
  tensorText,
  usersText,
  weightPlaceText,
} from "../../jobs/text/describe.js";
import { plural } from "../../jobs/text/plural.js";
import { ownFrame } from "../../jobs/text/python-frames.js";
import { chooseModule, labelWithMethod } from "../../model/choose-module.js";
import type { SpirvModule } from "../../model/module.js";
import { attributesOf } from "../../model/operators.js";
import { segmentsOf } from "../../model/segments.js";
import { weightsOf } from "../../model/weights.js";
import { withWeightPlaces } from "../../node/decode-file.js";
import { type Arguments, Exit, oneOf, UsageError } from "../arguments.js";
import { openModel } from "../open.js";
import { print, printJson, printTable, writeEach } from "../output.js";
import { printSegments, printSteps } from "../print-segments.js";
import { printVariables } from "./vars.js";

const FORMATS = ["text", "json", "names", "source-map", "dot", "model-explorer"] as const;

/** Other names hold their own place. */
function pythonLine(module: SpirvModule, id: number): string | null {
  const location = module.lookup(id);
  return location?.line && location.column === null ? placeText(ownFrame(location)) : null;
}

function printGraph(module: SpirvModule, graph: Graph): void {
  print(
    `  graph %${graph.id} ${[...graph.names, ...graph.entryPoints.map((name) => `(entry point ${name})`)].join(" ")}`,
  );
  const port = (kind: string, each: Port): void =>
    print(`    ${kind} %${each.id} ${tensorText(each)} ${each.name ?? ""}`.trimEnd());
  for (const input of graph.inputs) port("input", input);
  for (const output of graph.outputs) port("output", output);
  const rows = graph.operations.map(({ id, op, results, names }) => [
    `%${id}`,
    op,
    results.map(tensorText).join(", "),
    [names.map(nameText).join(" | "), pythonLine(module, id)].filter(Boolean).join(" at "),
    attributesText(attributesOf(module, id)),
  ]);
  printTable([" id", "operator", "result", "names", "attributes"], rows, "    ");
  for (const tensor of graph.tensors.filter(({ names }) => names.some(Boolean))) {
    print(
      `    tensor %${tensor.id}${tensor.index === null ? "" : `[${tensor.index}]`} ${tensorText(tensor)} ${tensor.names.map(nameText).join(" | ")}`,
    );
  }
}

function printWeights(module: SpirvModule): void {
  const rows = weightsOf(module).map((weight) => [
    `%${weight.id}`,
    tensorText(weight),
    weightPlaceText(weight),
    usersText(weight),
  ]);
  if (rows.length > 0) printTable([" weight", "type", "data", "used by"], rows, "  ");
}

function printModule(module: SpirvModule): void {
  print(`module ${labelWithMethod(module)}`);
  for (const graph of module.graphs) printGraph(module, graph);
  printWeights(module);
  for (const { file, language } of module.units) print(`  unit ${file ?? "??"} (${language ?? "unknown language"})`);
  for (const { file, text } of module.sources)
    print(`  source ${file} (${text ? plural(countTextLines(text), "line") : "no text"})`);
  const locations = module.locations;
  // The graphs have shown the places that come from names.
  const isUnnamed = ({ names, tensorNames }: Location): boolean => names.length + tensorNames.length === 0;
  const hasNames = module.debugSets.some((name) => setNamed(name).kind === "graph");
  const rows = (hasNames ? locations.filter(isUnnamed) : locations).map((location) => {
    const frames = [
      functionText(location.function),
      ...location.callers.map((caller) => `${functionText(caller.function)} at ${placeText(caller)}`),
    ];
    return [
      hex(location.offset),
      location.id === null ? "" : `%${location.id}`,
      location.op,
      placeText(location),
      frames.join(" < "),
    ];
  });
  if (rows.length > 0) printTable([" offset", " id", "instruction", "line", "function"], rows, "  ");
  const variables = module.variables;
  if (variables.length > 0) printVariables(variables, "  ");
}

export async function dump({ operands: [file], flags }: Arguments): Promise<Exit> {
  const format = oneOf(flags, "format", FORMATS) ?? (flags.json === undefined ? "text" : "json");
  const { model, modules } = await openModel(file, flags, withWeightPlaces(file));
  const drawsGraphs = format === "dot" || format === "model-explorer";
  if (
    drawsGraphs &&
    modules.length > 0 &&
    modules.every((module) => module.code.bodies.every(({ kind }) => kind !== "graph"))
  ) {
    throw new UsageError(`--format ${format} draws ML graphs, and ${shownPath(file)} has none`);
  }
  if (format === "json") printJson(dumpOf(model, modules));
  else if (format === "names") printJson(modules.length === 0 ? { graphs: [] } : toNames(chooseModule({ modules })));
  else if (format === "source-map") printJson(toSourceMap(chooseModule({ modules })));
  else if (format === "model-explorer") printJson(toModelExplorer(modules, basename(file)));
  else if (format === "dot") writeEach(dotLines(modules), "\n");
  else {
    if (modules.length === 0) print(noModulesAdvice(model));
    printSteps(placedSteps(model) ?? [], "");
    printSegments(segmentsOf(model), "");
    for (const module of modules) {
      printModule(module);
      const advice = debugInfoAdvice(module, model.container);
      if (advice) print(`  ${advice}`);
    }
  }
  return Exit.Success;
}
