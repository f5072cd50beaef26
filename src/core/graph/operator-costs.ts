// What each operator of a graph costs, from its types alone. NaN stands for unknown, since it spreads through sums.
import { cached, sum } from "../base/collections.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { Op } from "../grammar/op.generated.js";
import { FIRST_OPERAND } from "../grammar/sets.js";
import { rolesOf } from "./operand-roles.js";
import { TensorTypes } from "./tensor-types.js";

/** A list for each field, with an entry for each operator, in module order. NaN is a figure that cannot be known. */
export interface OperatorCosts {
  /** Each operator's row in `code`. */
  rows: Uint32Array;
  /** Multiply-accumulates, for a convolution or a matrix product; else 0. */
  macs: Float64Array;
  /** The size of its results. */
  activationBytes: Float64Array;
  /** Where its weights start in `weightUses`. They end where the next operator's start, so there is one more entry. */
  weightStarts: Uint32Array;
  /** Positions in `weights`. An operator lists each of its own once. */
  weightUses: Uint32Array;
  /** A list for each field, with an entry for each weight of the module. */
  weights: {
    /** The constant's row in `code`. */
    rows: Uint32Array;
    /** The size of its data. */
    bytes: Float64Array;
    /** Equal for weights that are the same data, in any module of one file. */
    keys: Float64Array;
  };
}

interface Extent {
  shape: number[];
  elements: number;
  bytes: number;
}

/** The axes of the weight, or second matrix, that each element of the result is summed over. */
type Product = readonly number[];

const PRODUCTS: Readonly<Record<string, Product>> = {
  // The weight is [OC, KH, KW, IC], or has a depth as well.
  CONV2D: [1, 2, 3],
  CONV3D: [1, 2, 3, 4],
  TRANSPOSE_CONV2D: [0, 1, 2],
  // [KH, KW, C, M]
  DEPTHWISE_CONV2D: [0, 1],
  // B is [N, C, W].
  MATMUL: [1],
};

const UNKNOWN: Extent = { shape: [], elements: Number.NaN, bytes: Number.NaN };
const MINUS_ONE = 0xffffffff;

/** The figures of `OperatorCosts`, less the weights' keys. */
type Costs = Omit<OperatorCosts, "weights"> & { weightRows: Uint32Array; weightBytes: Float64Array };

class CostReader {
  private readonly types: TensorTypes;
  private readonly extents = new Map<number, Extent>();
  /** The position of each weight, by its row. Those whose data is outside the module come first. */
  private readonly weights = new Map<number, number>();

  constructor(private readonly code: IndexedCode) {
    this.types = new TensorTypes(code);
  }

  read(): Costs {
    const { code } = this;
    const graphs = code.bodies.filter(({ kind }) => kind === "graph");
    const [rows, starts, uses]: number[][] = [[], [0], []];
    for (const row of graphs.length > 0 ? code.rowsWith(Op.GraphConstantARM) : [])
      if (row < graphs[graphs.length - 1].start) this.weightAt(row);
    for (const { start, end } of graphs) {
      for (let row = start + 1; row < end; row++) {
        // A graph may give a constant as it is.
        if (code.opcode(row) === Op.GraphSetOutputARM && code.operandRow(row, 1) < start)
          this.weightAt(code.operandRow(row, 1));
        if (!code.isExecutable(row)) continue;
        rows.push(row);
        for (const weight of this.weightsOf(row, start)) uses.push(weight);
        starts.push(uses.length);
      }
    }
    return {
      rows: Uint32Array.from(rows),
      macs: Float64Array.from(rows, (row) => this.macsOf(row)),
      activationBytes: Float64Array.from(rows, (row) => this.extentOf(row).bytes),
      weightStarts: Uint32Array.from(starts),
      weightUses: Uint32Array.from(uses),
      weightRows: Uint32Array.from(this.weights.keys()),
      weightBytes: Float64Array.from(this.weights.keys(), (row) => this.extentOf(row).bytes),
    };
  }

  private macsOf(row: number): number {
    const { code } = this;
    const layout = code.layoutOf(row);
    // An operator that is not known, or calls one, may be a convolution.
    if (!layout || layout.name === "CALL") return Number.NaN;
    const axes = PRODUCTS[layout.name];
    if (!axes) return 0;
    const word = (layout.byName.get("weight") ?? layout.byName.get("B"))?.word ?? 0;
    const { shape } = this.extentOf(code.operandRow(row, word));
    // A transposed convolution has a sum for each element of its input, which comes before the weight.
    const { elements } = this.extentOf(layout.name === "TRANSPOSE_CONV2D" ? code.operandRow(row, word - 1) : row);
    return axes.reduce((product, axis) => product * (shape[axis] ?? Number.NaN), elements);
  }

  /** A constant whose data is outside the module counts however it is used. */
  private weightsOf(row: number, graphStart: number): Set<number> {
    const { code } = this;
    const roles = rolesOf(code.layoutOf(row));
    const weights = new Set<number>();
    for (const [at, id] of code.words(row, FIRST_OPERAND).entries()) {
      const source = code.rowOf(id);
      if (source < 0 || source > graphStart) continue;
      const isSetting = roles[at] === "setting" || (roles[at] === "scale" && this.extentOf(source).elements === 1);
      const weight = isSetting && code.opcode(source) !== Op.GraphConstantARM ? undefined : this.weightAt(source);
      if (weight !== undefined) weights.add(weight);
    }
    return weights;
  }

  /** Outside a graph, any value that is a tensor, or several, is a constant. */
  private weightAt(row: number): number | undefined {
    const { code, types, weights } = this;
    const type = code.typeRow(row);
    if (code.bodyAt(row) || !(types.isTensor(type) || types.isCompositeOfTensors(type))) return undefined;
    return cached(weights, row, () => weights.size);
  }

  private extentOf(value: number): Extent {
    const type = this.code.operandRow(value, 1);
    return type < 0 ? UNKNOWN : cached(this.extents, type, () => this.measure(type));
  }

  private measure(type: number): Extent {
    const { code, types } = this;
    if (types.isCompositeOfTensors(type)) {
      const bytes =
        code.opcode(type) === Op.TypeStruct
          ? sum(Array.from(code.words(type, 2), (member) => this.measure(code.rowOf(member)).bytes))
          : this.measure(code.operandRow(type, 2)).bytes * (types.memberCount(type) ?? Number.NaN);
      return { ...UNKNOWN, bytes };
    }
    const { shape: given, elementType } = types.ofType(type);
    if (!given) return UNKNOWN;
    // No dimension may be 0 or -1, so either stands for one that is not known.
    const shape = given.map((size) => (size !== null && size > 0 && size !== MINUS_ONE ? size : Number.NaN));
    const elements = shape.reduce((product, size) => product * size, 1);
    const bits = elementType === "bool" ? 8 : elementType ? code.word(code.operandRow(type, 2), 2) : Number.NaN;
    return { shape, elements, bytes: Math.ceil((elements * bits) / 8) };
  }
}

export function readCosts(code: IndexedCode): Costs {
  return new CostReader(code).read();
}
