// Chooses the results to save, and works out what a comparison must know about each.
import { distinct } from "../../../core/base/collections.js";
import { SpirvError } from "../../../core/base/errors.js";
import type { Graph, Operation } from "../../../core/graph/types.js";
import type { Location } from "../../../core/lookup/location.js";
import { globReadings } from "../../../model/find/glob.js";
import type { Model } from "../../../model/model.js";
import type { SpirvModule } from "../../../model/module.js";
import { attributesOf } from "../../../model/operators.js";
import { type Segment, segmentsOf } from "../../../model/segments.js";
import { safeName } from "../../text/entry-names.js";
import { ownFrame, type Place } from "../../text/python-frames.js";
import { fixedTensor, hasFormat } from "./formats.js";
import { type Layer, layersOf, MOVES, usersByProducer } from "./layers.js";
import { distinctPlaces, type Suspect, type Tap } from "./manifest.js";
import { recordedLayersOf } from "./recorded-layers.js";
import type { Recording } from "./recording.js";
import type { Run, RunPort } from "./runs.js";
import { encodingsOf } from "./zero-points.js";

export interface GraphSegment {
  segment: Segment;
  module: SpirvModule;
  graph: Graph;
  layers: Layer[];
}

/** A tap, and where it is. One that the VGF gives as an output already needs no new one. */
export interface PlacedTap {
  tap: Tap;
  run: Run;
  home: GraphSegment;
  isNew: boolean;
}

const MOST_UNSAVED = 16;

/** The graph segments of one method, in run order. */
export function graphSegments(model: Model, method: string | null, recording?: Recording): GraphSegment[] {
  return segmentsOf(model).flatMap((segment) => {
    const module = segment.method === method && segment.module !== null ? model.modules[segment.module] : undefined;
    const graph =
      module?.graphs.find(({ entryPoints }) => entryPoints.includes(segment.entryPoint ?? "")) ?? module?.graphs[0];
    return module && graph
      ? { segment, module, graph, layers: recording ? recordedLayersOf(graph, recording) : layersOf(module, graph) }
      : [];
  });
}

/** "a.b.c" is in "a" and "a.b". */
const namesAround = (name: string): string[] =>
  Array.from(name.matchAll(/[./;]|$/g), ({ index }) => name.slice(0, index));

/** A pattern is a name or, failing that, a glob. It also takes the layers inside those that it fits. */
export function matchLayers(layers: Layer[], patterns: string[]): Set<Layer> {
  return new Set(
    patterns.flatMap((pattern) => {
      const found = [(name: string): boolean => name === pattern, ...globReadings(pattern)]
        .map((fits) => layers.filter(({ name, key }) => [key, ...namesAround(name)].some(fits)))
        .find(({ length }) => length > 0);
      if (found) return found;
      const some = distinct(layers.map(({ name }) => name)).slice(0, 5);
      throw new SpirvError("no-match", `no layer matches "${pattern}": the first are ${some.join(", ")}`);
    }),
  );
}

const resultOf = ({ operations }: Layer): Operation | undefined =>
  operations.findLast(({ results }) => results.length === 1 && hasFormat(results[0]));

/** Passes lose the stack of some operators, so it is that of the last which has one. */
function placeOf(module: SpirvModule, { operations }: Layer): Place {
  const working = operations.filter(({ op }) => !MOVES.includes(op));
  const places = (working.length > 0 ? working : operations).map(({ id }) => ownFrame(module.lookup(id) as Location));
  return places.findLast(({ line }) => line !== null) ?? places[0];
}

/** A clamp with no upper limit but its type's. */
function isRelu(module: SpirvModule, { id, op, results: [{ elementType }] }: Operation): boolean {
  const highest = { int8: 127, int16: 32767 }[elementType ?? ""] ?? 65504;
  return op === "CLAMP" && Number(attributesOf(module, id).max_val) >= highest;
}

export class TapChooser {
  readonly placed: PlacedTap[] = [];
  /** By the key of a module's call: the last layer in it. */
  private readonly lastInModule = new Map<string, Layer>();

  /** `segments` are the whole method's. `hashOf` gives a module's SHA-256. */
  constructor(
    private readonly segments: GraphSegment[],
    private readonly wanted: Set<Layer>,
    private readonly hashOf: (module: SpirvModule) => string,
  ) {
    for (const { layers } of segments)
      for (const layer of layers) for (const key of layer.modules) this.lastInModule.set(key, layer);
  }

  get moduleKeys(): string[] {
    return [...this.lastInModule.keys()];
  }

  addRun(run: Run): void {
    // By a resource's memory: the nearest taps that it is computed from.
    const sources = new Map<number, number[]>();
    for (const { step, inputs, outputs } of run.segments) {
      const home = this.segments.find(({ segment }) => segment.delegate === run.delegate && segment.step === step);
      const before = distinct(inputs.flatMap(({ storage }) => sources.get(storage) ?? []));
      for (const { storage } of outputs) sources.set(storage, before);
      if (home) this.addGraph(run, home, sources);
    }
  }

  private addGraph(run: Run, home: GraphSegment, sources: Map<number, number[]>): void {
    const { segment, module, graph, layers } = home;
    const storageOf = (ports: Segment["inputs"], binding: number | null): number =>
      ports.find((port) => port.binding === binding)?.storage ?? -1;
    const nearest = new Map(
      graph.inputs.map(({ id, binding }) => [id, sources.get(storageOf(segment.inputs, binding)) ?? []]),
    );
    const byResult = new Map(layers.filter((layer) => this.wanted.has(layer)).map((layer) => [resultOf(layer), layer]));
    const [users, encodings, code] = [usersByProducer(graph), encodingsOf(module, graph), this.hashOf(module)];

    // By operator: the places of the work between it and the nearest taps.
    const unsaved = new Map<number, Suspect[]>();
    const homes = new Map(layers.flatMap((layer) => layer.operations.map((operation) => [operation, layer])));
    const placesOf = (operation: Operation): Suspect[] => {
      const { file, line } = ownFrame(module.lookup(operation.id) as Location);
      const layer = homes.get(operation)?.name;
      return layer === undefined || line === null || MOVES.includes(operation.op) ? [] : [{ layer, file, line }];
    };
    const unsavedBefore = ({ inputs }: Operation): Suspect[] =>
      distinctPlaces(inputs.flatMap(({ from }) => unsaved.get(from) ?? [])).slice(-MOST_UNSAVED);

    for (const operation of graph.operations) {
      const { id, op, inputs, results } = operation;
      const after = distinct(inputs.flatMap(({ from }) => nearest.get(from) ?? []));
      const layer = byResult.get(operation);
      const through = unsavedBefore(operation);
      nearest.set(id, layer ? [this.placed.length] : after);
      unsaved.set(id, layer ? [] : [...through, ...placesOf(operation)]);
      if (!layer) continue;
      const output = this.outputOf(run, home, id);
      const quantization = output?.edge?.quantization;
      const { file, line } = placeOf(module, layer);
      const number = `${this.placed.length}`.padStart(3, "0");
      const tap: Tap = {
        ...{ layer: layer.name, module: module.index, id, op, file, line },
        result: output?.file ?? `layer-${number}-${safeName(layer.key, "unnamed")}.npy`,
        ...fixedTensor(results[0], `layer ${layer.name}`),
        // A graph's integers have no sign, but the VGF's own outputs do.
        ...(output && { elementType: output.elementType }),
        key: layer.key,
        role: this.roleOf(module, layer, users.get(id) ?? [], !!output?.edge && output.edge.position === null),
        isModelOutput: output?.edge ? output.edge.position === 0 : output === run.outputs[0],
        after,
        ...(through.length > 0 && { through }),
        zeroPoint: quantization?.zeroPoint ?? encodings.get(id)?.zeroPoint ?? null,
        isUnsigned: encodings.get(id)?.isUnsigned ?? false,
        scale: quantization?.scale ?? null,
        code,
      };
      this.placed.push({ tap, run, home, isNew: !output });
    }
    for (const { from, binding } of graph.outputs)
      sources.set(storageOf(segment.outputs, binding), nearest.get(from) ?? []);
  }

  private outputOf(run: Run, { segment, graph }: GraphSegment, id: number): RunPort | undefined {
    const binding = graph.outputs.find((output) => output.id === id)?.binding;
    const resource = segment.outputs.find((port) => port.binding === binding)?.resource;
    return run.outputs.find((port) => port.resource === resource && !port.isBuffer);
  }

  private roleOf(module: SpirvModule, layer: Layer, users: Operation[], goesToCpu: boolean): Tap["role"] {
    if (layer.isUnnamed) return "unnamed";
    const last = this.lastInModule.get(layer.key) ?? layer;
    if (last === layer) return goesToCpu ? "perhaps" : "result";
    const isOnlyClamped = users.length === 1 && isRelu(module, users[0]) && last.operations.at(-1) === users[0];
    return isOnlyClamped ? "before a clamp" : "inside";
  }
}
