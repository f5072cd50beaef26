import { addTo, distinct } from "../core/base/collections.js";
import { LazyList, type WithLazy } from "../core/base/lazy-list.js";
import { Op } from "../core/grammar/op.generated.js";
import { Tag } from "../core/grammar/tags.js";
import { firstLayer, rawNames } from "../core/graph/graph-names.js";
import { constantAt } from "../core/graph/graphs.js";
import type { OperatorCosts } from "../core/graph/operator-costs.js";
import { TensorTypes } from "../core/graph/tensor-types.js";
import type { GraphConstant } from "../core/graph/types.js";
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

/** The ids of the operators that use each weight, by its position. */
function usersByWeight(
  { code }: SpirvModule,
  { rows, weightStarts, weightUses }: OperatorCosts,
): Map<number, number[]> {
  const users = new Map<number, number[]>();
  for (const [at, row] of rows.entries())
    for (const weight of weightUses.subarray(weightStarts[at], weightStarts[at + 1]))
      addTo(users, weight, code.ids[row]);
  return users;
}

/** `weightsOf`, made as they are read. */
export function listWeights(module: SpirvModule): LazyList<ListedWeight> {
  const { resolver } = module;
  const { code, names } = resolver;
  const { costs, places } = costsAndPlaces(module);
  const { rows, bytes } = costs.weights;
  const types = new TensorTypes(code);
  const outputs = new Set(rows.length > 0 ? code.rowsWith(Op.GraphSetOutputARM).map((row) => code.word(row, 1)) : []);
  const users = usersByWeight(module, costs);
  const weightAt = (at: number): ListedWeight => {
    const id = code.ids[rows[at]];
    const operations = users.get(at) ?? [];
    const layers = distinct(operations.flatMap((user) => firstLayer(names.of(user, Tag.DebugOperation)) ?? []));
    return {
      ...constantAt(code, types, rows[at]),
      names: rawNames(names.of(id, Tag.DebugTensor)),
      byteLength: Number.isFinite(bytes[at]) ? bytes[at] : null,
      fileOffset: places[at]?.offset ?? null,
      operations: LazyList.from(operations, (user) => user),
      layers: LazyList.from(layers, (layer) => layer),
      isOutput: outputs.has(id),
    };
  };
  return new LazyList(rows.length, weightAt);
}

function wholeWeight(weight: ListedWeight): Weight {
  return { ...weight, operations: [...weight.operations], layers: [...weight.layers] };
}

/** The weights of a module's graphs: those that the container holds, then those in the module. Their data is not read. */
export function weightsOf(module: SpirvModule): Weight[] {
  return [...listWeights(module).map(wholeWeight)];
}
