// What each operator of a graph costs, from its types alone. NaN stands for unknown, since it spreads through sums.
import { Column, cached, sum } from "../base/collections.js";
import { allocate } from "../base/slab.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { RowCache } from "../code/row-cache.js";
import { Op } from "../grammar/op.generated.js";
import { FIRST_OPERAND, type Layout } from "../grammar/sets.js";
import { Tag } from "../grammar/tags.js";
import { type Role, rolesOf } from "./operand-roles.js";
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

/** What is the same for every operator of one kind. */
interface Kind {
  roles: Role[];
  macs: number | Product;
  /** The word of the weight. */
  word: number;
  /** Whether the sum is for each element of the input, which comes before the weight, and not of the result. */
  isTransposed: boolean;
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
const NOT_A_WEIGHT = -1;

function kindOf(layout: Layout | undefined): Kind {
  // An operator that is not known, or calls one, may be a convolution.
  const macs = !layout || layout.name === "CALL" ? Number.NaN : (PRODUCTS[layout.name] ?? 0);
  const word = (layout?.byName.get("weight") ?? layout?.byName.get("B"))?.word ?? 0;
  return { roles: rolesOf(layout), macs, word, isTransposed: layout?.name === "TRANSPOSE_CONV2D" };
}

class CostReader {
  private readonly types: TensorTypes;
  private readonly extents: RowCache<Extent>;
  private readonly kinds = new Map<Layout | undefined, Kind>();
  private readonly uses = new Column(new Uint32Array(0));
  private readonly weightRows = new Column(new Uint32Array(0));
  /** By row: 0 until it is looked at, then 1 + its position among the weights, or NOT_A_WEIGHT. */
  private readonly numbers: Int32Array;
  /** By weight: 1 + the last row that used it. */
  private readonly lastUsers = new Column(new Uint32Array(0));
  /** How many weights have their data outside the module. They come first, and count however they are used. */
  private outside = 0;

  constructor(private readonly code: IndexedCode) {
    this.types = new TensorTypes(code);
    this.extents = new RowCache(code.count);
    this.numbers = allocate(Int32Array, (code.bodies.findLast(({ kind }) => kind === "graph")?.start ?? -1) + 1);
  }

  read(): Omit<OperatorCosts, "weights"> & { weightRows: Uint32Array; weightBytes: Float64Array } {
    const { code, uses } = this;
    const graphs = code.bodies.filter(({ kind }) => kind === "graph");
    const most = sum(graphs.map(({ start, end }) => end - start));
    const [rows, weightStarts] = [new Uint32Array(most), new Uint32Array(most + 1)];
    const [macs, activationBytes] = [new Float64Array(most), new Float64Array(most)];
    let count = 0;
    if (most > 0) code.tabulateIds();
    uses.reserve(most);
    for (let row = 0, end = graphs.at(-1)?.start ?? 0; row < end; row++)
      if (code.tags[row] === Tag.Other && code.opcode(row) === Op.GraphConstantARM) this.weightAt(row);
    this.outside = this.weightRows.length;
    for (const { start, end } of graphs) {
      for (let row = start + 1; row < end; row++) {
        if (code.tags[row] === Tag.Other && code.opcode(row) === Op.GraphSetOutputARM) this.noteOutput(row, start);
        const kind = code.tags[row] === Tag.ExtInst ? this.kindAt(row) : null;
        if (kind === null) continue;
        const result = this.extentOf(row);
        rows[count] = row;
        macs[count] = this.macsOf(row, kind, result);
        activationBytes[count] = result.bytes;
        this.noteWeights(row, kind.roles, start);
        weightStarts[++count] = uses.length;
      }
    }
    const weightRows = this.weightRows.view();
    return {
      rows: rows.subarray(0, count),
      macs: macs.subarray(0, count),
      activationBytes: activationBytes.subarray(0, count),
      weightStarts: weightStarts.subarray(0, count + 1),
      weightUses: uses.view(),
      weightRows,
      weightBytes: Float64Array.from(weightRows, (row) => this.extentOf(row).bytes),
    };
  }

  /** Null for an instruction that does not compute. */
  private kindAt(row: number): Kind | null {
    const { code, kinds } = this;
    const imported = code.setOf(row);
    if (imported?.nonSemantic) return null;
    const layout = imported?.set.layout(code.page[code.seek(row) + 4]);
    return kinds.get(layout) ?? cached(kinds, layout, kindOf);
  }

  private macsOf(row: number, { macs, word, isTransposed }: Kind, result: Extent): number {
    if (typeof macs === "number") return macs;
    const { code } = this;
    const { shape } = this.extentOf(code.operandRow(row, word));
    let product = (isTransposed ? this.extentOf(code.operandRow(row, word - 1)) : result).elements;
    for (let at = 0; at < macs.length; at++) product *= macs[at] < shape.length ? shape[macs[at]] : Number.NaN;
    return product;
  }

  private noteWeights(row: number, roles: Role[], graphStart: number): void {
    const { code, numbers, lastUsers, outside } = this;
    const start = code.seek(row);
    const { page } = code;
    for (let word = FIRST_OPERAND, length = page[start] >>> 16; word < length; word++) {
      const source = code.rowOf(page[start + word]);
      if (source < 0 || source > graphStart) continue;
      const role = word - FIRST_OPERAND < roles.length ? roles[word - FIRST_OPERAND] : "data";
      const known = numbers[source];
      if (
        role !== "data" &&
        !(known > 0 && known <= outside) &&
        (role === "setting" || this.extentOf(source).elements === 1)
      )
        continue;
      const weight = known > 0 ? known - 1 : this.weightAt(source);
      if (weight === NOT_A_WEIGHT || lastUsers.data[weight] === row + 1) continue;
      lastUsers.data[weight] = row + 1;
      this.uses.push(weight);
    }
  }

  /** A graph may give a constant as it is. */
  private noteOutput(row: number, graphStart: number): void {
    const source = this.code.operandRow(row, 1);
    if (source >= 0 && source < graphStart) this.weightAt(source);
  }

  /** Outside a graph, any value that is a tensor, or several, is a constant. */
  private weightAt(row: number): number {
    const { code, numbers, types } = this;
    if (numbers[row] === 0) {
      const type = code.typeRow(row);
      const isWeight = !code.bodyAt(row) && (types.isTensor(type) || types.isCompositeOfTensors(type));
      if (isWeight) {
        this.weightRows.push(row);
        this.lastUsers.push(0);
      }
      numbers[row] = isWeight ? this.weightRows.length : NOT_A_WEIGHT;
    }
    return numbers[row] === NOT_A_WEIGHT ? NOT_A_WEIGHT : numbers[row] - 1;
  }

  private extentOf(value: number): Extent {
    const type = this.code.operandRow(value, 1);
    return type < 0 ? UNKNOWN : (this.extents.get(type) ?? this.extents.set(type, this.measure(type)));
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

export function readCosts(code: IndexedCode): ReturnType<CostReader["read"]> {
  return new CostReader(code).read();
}
