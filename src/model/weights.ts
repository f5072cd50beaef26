import { Column, NO_WORDS } from "../base/collections.js";
import { LazyList, type WithLazy } from "../base/lazy-list.js";
import { Op } from "../grammar/op.generated.js";
import { Tag } from "../grammar/tags.js";
import { rawNames } from "../graph/graph-names.js";
import { constantAt } from "../graph/graphs.js";
import { LayerNumbers } from "../graph/layer-numbers.js";
import type { OperatorCosts } from "../graph/operator-costs.js";
import { TensorTypes } from "../graph/tensor-types.js";
import type { GraphConstant } from "../graph/types.js";
import { forgetful } from "./forgetful.js";
import type { SpirvModule } from "./module.js";
import { costsAndPlaces } from "./operators.js";

/** A tensor constant that operators take as data, such as a kernel, bias or table, or that the container holds. */
export interface Weight extends GraphConstant {
  /** Of its DebugTensors, as the producer wrote them. */
  names: string[];
  /** The size of its data. */
  byteLength: number | null;
  /** Where that data lies in the file. Null if it is in the module, or its place is not known: see `locateWeights`. */
  fileOffset: number | null;
  /** The ids of the operators that use it, in module order. */
  operations: number[];
  /** Their layers, each once. */
  layers: string[];
  /** Whether a graph gives it as an output, as for a shader segment to read. */
  isOutput: boolean;
}

/** A weight whose users are made as they are read. */
export type ListedWeight = WithLazy<Weight, "operations" | "layers">;

/** The ids of each weight's operators, one weight after another. */
function usersByWeight(module: SpirvModule, costs: OperatorCosts): (weight: number) => Uint32Array {
  const { rows, weights, weightStarts, weightUses } = costs;
  const starts = new Uint32Array(weights.rows.length + 1);
  for (const weight of weightUses) starts[weight]++;
  for (let weight = 1; weight < starts.length; weight++) starts[weight] += starts[weight - 1];
  const users = new Uint32Array(weightUses.length);
  for (let operator = rows.length - 1; operator >= 0; operator--)
    for (let use = weightStarts[operator]; use < weightStarts[operator + 1]; use++)
      users[--starts[weightUses[use]]] = module.code.ids[rows[operator]];
  return (weight) => users.subarray(starts[weight], starts[weight + 1]);
}

/** The first layer of each operator, without repeats. */
function firstLayers({ resolver }: SpirvModule, numbers: LayerNumbers, operators: Uint32Array): LazyList<string> {
  const { links } = resolver.code;
  const layers = new Column(NO_WORDS);
  numbers.restart();
  for (const id of operators) {
    let layer = -1;
    for (let link = links.first(id); link >= 0 && layer < 0; link = links.next(link)) layer = numbers.ofLink(link);
    if (numbers.count > layers.length) layers.push(layer);
  }
  return LazyList.from(layers.view(), (layer) => numbers.nameOf(layer));
}

/** `weightsOf`, made as they are read. */
export function listWeights(module: SpirvModule): LazyList<ListedWeight> {
  const { resolver } = module;
  const { code, names } = resolver;
  const { costs, places } = costsAndPlaces(module);
  const { rows, bytes } = costs.weights;
  const types = new TensorTypes(code);
  const outputs = new Set(rows.length > 0 ? code.rowsWith(Op.GraphSetOutputARM).map((row) => code.word(row, 1)) : []);
  const usersOf = usersByWeight(module, costs);
  let numbers: LayerNumbers | undefined;
  const weightAt = (at: number): ListedWeight => {
    const id = code.ids[rows[at]];
    numbers ??= new LayerNumbers(code);
    return {
      ...constantAt(code, types, rows[at]),
      names: rawNames(names.of(id, Tag.DebugTensor)),
      byteLength: Number.isFinite(bytes[at]) ? bytes[at] : null,
      fileOffset: places[at]?.offset ?? null,
      operations: LazyList.from(usersOf(at), (user) => user),
      layers: firstLayers(module, numbers, usersOf(at)),
      isOutput: outputs.has(id),
    };
  };
  return new LazyList(rows.length, forgetful(resolver, weightAt));
}

function wholeWeight(weight: ListedWeight): Weight {
  return { ...weight, operations: [...weight.operations], layers: [...weight.layers] };
}

/** The weights of a module's graphs: those that the container holds, then those in the module. Their data is not read. */
export function weightsOf(module: SpirvModule): Weight[] {
  return [...listWeights(module).map(wholeWeight)];
}
