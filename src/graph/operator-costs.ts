// What each operator of a graph costs, from its types alone. NaN stands for unknown, since it spreads through sums.
import { Column, cached, sum } from "../base/collections.js";
import { allocate } from "../base/slab.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { RowCache } from "../code/row-cache.js";
import type { Body } from "../code/table.js";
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

/** When an operand that is a constant in the module counts as a weight. */
const enum Use {
  Always,
  Never,
  UnlessOneNumber,
}

const USES: Readonly<Record<Role, Use>> = { data: Use.Always, setting: Use.Never, scale: Use.UnlessOneNumber };

/** What is the same for every operator of one kind. */
interface Kind {
  /** A `Use` for each operand that the grammar has. */
  uses: Uint8Array;
  /** Null for an operator that is no product. */
  axes: Product | null;
  /** Of one that is no product. */
  macs: number;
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
  return {
    uses: Uint8Array.from(rolesOf(layout), (role) => USES[role]),
    axes: PRODUCTS[layout?.name ?? ""] ?? null,
    // An operator that is not known, or calls one, may be a convolution.
    macs: !layout || layout.name === "CALL" ? Number.NaN : 0,
    word: (layout?.byName.get("weight") ?? layout?.byName.get("B"))?.word ?? 0,
    isTransposed: layout?.name === "TRANSPOSE_CONV2D",
  };
}

class CostReader {
  private readonly graphs: Body[];
  private readonly types: TensorTypes;
  private readonly extents: RowCache<Extent>;
  private readonly kinds = new Map<Layout | undefined, Kind>();
  /** Those of the last operator's set, by number. */
  private kindsInSet: (Kind | undefined)[] = [];
  private setId = -1;
  private count = 0;
  private readonly rows: Uint32Array;
  private readonly macs: Float64Array;
  private readonly activationBytes: Float64Array;
  private readonly weightStarts: Uint32Array;
  private readonly uses: Uint32Array;
  private readonly weightRows = new Column(new Uint32Array(0));
  /** By row: 0 until it is looked at, then 1 + its position among the weights, or NOT_A_WEIGHT. */
  private readonly numbers: Int32Array;
  /** By the row of a weight: the last row that used it. */
  private readonly lastUsers: Int32Array;
  /** How many weights have their data outside the module. They come first, and count however they are used. */
  private outside = 0;

  constructor(private readonly code: IndexedCode) {
    const { offsets } = code.data;
    const graphs = code.bodies.filter(({ kind }) => kind === "graph");
    this.graphs = graphs;
    this.types = new TensorTypes(code);
    this.extents = new RowCache(code.count);
    // Each is as long as it could need to be. Memory that is never written costs nothing.
    const most = sum(graphs.map(({ start, end }) => end - start));
    this.rows = new Uint32Array(most);
    this.macs = new Float64Array(most);
    this.activationBytes = new Float64Array(most);
    this.weightStarts = new Uint32Array(most + 1);
    this.uses = new Uint32Array(
      sum(graphs.map(({ start, end }) => offsets[end - 1] - offsets[start] + code.length(end - 1))),
    );
    this.numbers = allocate(Int32Array, (graphs.at(-1)?.start ?? -1) + 1);
    this.lastUsers = allocate(Int32Array, this.numbers.length);
  }

  read(): Omit<OperatorCosts, "weights"> & { weightRows: Uint32Array; weightBytes: Float64Array } {
    const { code, graphs } = this;
    if (graphs.length > 0) code.tabulateIds();
    for (let row = 0; row < this.numbers.length; row++)
      if (code.tags[row] === Tag.Other && code.opcode(row) === Op.GraphConstantARM) this.weightAt(row);
    this.outside = this.weightRows.length;
    for (const graph of graphs) this.readGraph(graph);
    const { count } = this;
    const weightRows = this.weightRows.view();
    return {
      rows: this.rows.subarray(0, count),
      macs: this.macs.subarray(0, count),
      activationBytes: this.activationBytes.subarray(0, count),
      weightStarts: this.weightStarts.subarray(0, count + 1),
      weightUses: this.uses.subarray(0, this.weightStarts[count]),
      weightRows,
      weightBytes: Float64Array.from(weightRows, (row) => this.extentOf(row).bytes),
    };
  }

  private readGraph({ start, end }: Body): void {
    const { code } = this;
    for (let row = start + 1; row < end; row++) {
      if (code.tags[row] === Tag.ExtInst) this.readOperator(row, start);
      else if (code.tags[row] === Tag.Other && code.opcode(row) === Op.GraphSetOutputARM) this.noteOutput(row, start);
    }
  }

  private readOperator(row: number, graphStart: number): void {
    const { code, count } = this;
    const start = code.seek(row);
    const { page } = code;
    const length = page[start] >>> 16;
    const isKnown =
      length >= FIRST_OPERAND && page[start + 3] === this.setId && page[start + 4] < this.kindsInSet.length;
    const kind = (isKnown ? this.kindsInSet[page[start + 4]] : undefined) ?? this.kindAt(row);
    if (kind === null) return;
    const result = this.extentOfType(length > 1 ? page[start + 1] : 0);
    this.rows[count] = row;
    this.macs[count] = kind.axes ? this.macsOf(row, kind, kind.axes, result) : kind.macs;
    this.activationBytes[count] = result.bytes;
    this.weightStarts[count + 1] = this.noteWeights(page, start, row, kind.uses, graphStart);
    this.count++;
  }

  /** Null for an instruction that does not compute. */
  private kindAt(row: number): Kind | null {
    const { code } = this;
    if (code.setOf(row)?.nonSemantic) return null;
    const layout = code.layoutOf(row);
    const kind = cached(this.kinds, layout, kindOf);
    if (!layout) return kind;
    if (code.word(row, 3) !== this.setId) [this.setId, this.kindsInSet] = [code.word(row, 3), []];
    this.kindsInSet[code.word(row, 4)] = kind;
    return kind;
  }

  private macsOf(row: number, { word, isTransposed }: Kind, axes: Product, result: Extent): number {
    const { code } = this;
    const { shape } = this.extentOf(code.operandRow(row, word));
    let product = (isTransposed ? this.extentOf(code.operandRow(row, word - 1)) : result).elements;
    for (let at = 0; at < axes.length; at++) product *= axes[at] < shape.length ? shape[axes[at]] : Number.NaN;
    return product;
  }

  /** Of the operator at `page[start]`. Gives the end of its uses. */
  private noteWeights(page: Uint32Array, start: number, row: number, kinds: Uint8Array, graphStart: number): number {
    const { code, numbers, lastUsers, uses, outside } = this;
    let end = this.weightStarts[this.count];
    for (let operand = 0, count = (page[start] >>> 16) - FIRST_OPERAND; operand < count; operand++) {
      const source = code.rowOf(page[start + FIRST_OPERAND + operand]);
      if (source < 0 || source > graphStart) continue;
      const known = numbers[source];
      if (known <= 0 || known > outside) {
        const use = operand < kinds.length ? kinds[operand] : Use.Always;
        if (use === Use.Never || (use === Use.UnlessOneNumber && this.extentOf(source).elements === 1)) continue;
        if (this.weightAt(source) === NOT_A_WEIGHT) continue;
      }
      if (lastUsers[source] === row) continue;
      lastUsers[source] = row;
      uses[end++] = numbers[source] - 1;
    }
    return end;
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
      if (isWeight) this.weightRows.push(row);
      numbers[row] = isWeight ? this.weightRows.length : NOT_A_WEIGHT;
    }
    return numbers[row] === NOT_A_WEIGHT ? NOT_A_WEIGHT : numbers[row] - 1;
  }

  private extentOf(value: number): Extent {
    return this.extentOfType(this.code.word(value, 1));
  }

  private extentOfType(id: number): Extent {
    const type = this.code.rowOf(id);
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
