// A graph's operators in full: settings, weights and costs. Functions, so that a bundler can leave them out.
import { distinct } from "../base/collections.js";
import type { Range } from "../containers/flatbuffer.js";
import { constantEntry } from "../containers/vgf/segments.js";
import { Op } from "../grammar/op.generated.js";
import { Tag } from "../grammar/tags.js";
import { type Attributes, attributesAt } from "../graph/attributes.js";
import { firstLayer, rawNames } from "../graph/graph-names.js";
import { type OperatorCosts, readCosts } from "../graph/operator-costs.js";
import { TensorTypes } from "../graph/tensor-types.js";
import type { GraphConstant } from "../graph/types.js";
import type { SpirvModule } from "./module.js";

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

/** The settings of a graph's operator, such as `{stride: [2, 2]}`. Empty for any other id. */
export function attributesOf(module: SpirvModule, id: number): Attributes {
  const { code } = module.resolver;
  return attributesAt(code, code.rowOf(id));
}

function constantIdAt({ code }: SpirvModule, row: number): number | null {
  return code.opcode(row) === Op.GraphConstantARM ? code.word(row, 3) : null;
}

function costsAndPlaces(module: SpirvModule): { costs: OperatorCosts; places: (Range | null | undefined)[] } {
  const { weightRows: rows, weightBytes: bytes, ...operators } = readCosts(module.resolver.code);
  const { vgf, tableIndex = 0 } = module.parts.found.home ?? {};
  const places: (Range | null | undefined)[] = [];
  const firstRows = new Map<number, number>();
  // A key is a byte of the file, so no two modules or VGFs share one by chance. A VGF's are negative.
  const keys = Float64Array.from(rows, (row, weight) => {
    const constantId = constantIdAt(module, row);
    const entry = vgf && constantId !== null ? constantEntry(vgf, tableIndex, constantId) : null;
    if (vgf && entry !== null && entry < vgf.byteLength) {
      places[weight] = vgf.weights?.[entry];
      bytes[weight] = places[weight]?.byteLength ?? bytes[weight];
      return -1 - vgf.offset - entry;
    }
    if (constantId !== null && !firstRows.has(constantId)) firstRows.set(constantId, row);
    return module.offset + module.code.offsetOf(firstRows.get(constantId ?? -1) ?? row);
  });
  return { costs: { ...operators, weights: { rows, bytes, keys } }, places };
}

/** What each operator of a module's graphs costs, with no object for each. */
export function operatorCosts(module: SpirvModule): OperatorCosts {
  return costsAndPlaces(module).costs;
}

/** The weights of a module's graphs: those that the container holds, then those in the module. Their data is not read. */
export function weightsOf(module: SpirvModule): Weight[] {
  const { code, names } = module.resolver;
  const { costs, places } = costsAndPlaces(module);
  const types = new TensorTypes(code);
  const outputs = new Set(Array.from(code.rowsWith(Op.GraphSetOutputARM), (row) => code.word(row, 1)));
  const weights = Array.from(costs.weights.rows, (row, at): Weight => {
    const bytes = costs.weights.bytes[at];
    return {
      id: code.ids[row],
      constantId: constantIdAt(module, row),
      ...types.of(row),
      names: rawNames(names.of(code.ids[row], Tag.DebugTensor)),
      byteLength: Number.isFinite(bytes) ? bytes : null,
      fileOffset: places[at]?.offset ?? null,
      operations: [],
      layers: [],
      isOutput: outputs.has(code.ids[row]),
    };
  });
  for (const [operator, row] of costs.rows.entries()) {
    for (let use = costs.weightStarts[operator]; use < costs.weightStarts[operator + 1]; use++) {
      const { operations, layers } = weights[costs.weightUses[use]];
      const layer = firstLayer(names.of(code.ids[row], Tag.DebugOperation));
      operations.push(code.ids[row]);
      if (layer !== null) layers.push(layer);
    }
  }
  for (const weight of weights) weight.layers = distinct(weight.layers);
  return weights;
}
