import { addTo, cached } from "../base/collections.js";
import { clip, SpirvError } from "../base/errors.js";
import { Op } from "../grammar/op.generated.js";
import type { Graph, SpirvModule } from "../index.js";
import { parseName } from "../index.js";
import { parseWholeNumber } from "./numbers.js";
import type { Sample, Timings } from "./timings.js";

/** What one sample timed. Samples with the same key share one. */
export interface Target {
  /** None, for time that belongs to no instruction. */
  rows: number[];
  /** The debug name that the sample was labelled with, where it was just one. */
  name?: string;
}

const NOTHING: Target = { rows: [] };
const PASSED_THROUGH = [Op.GraphInputARM, Op.GraphConstantARM, Op.ConstantComposite, Op.ConstantCompositeReplicateEXT];
const MOST_FUSED_PARTS = 64;

function mismatch(fault: string, sample?: Sample): SpirvError {
  return new SpirvError(
    "timings-mismatch",
    `the timings are not this module's: ${sample ? `${sample.row.where}: ` : ""}${fault}`,
    sample?.row.offset(),
  );
}

const isOp = (given: string, op: string): boolean => given.toUpperCase().replace(/^TOSA[._]?/, "") === op.toUpperCase();

/** The emulation layer's dispatches for a graph, in order. */
function dispatchesOf({ code }: SpirvModule, graph: Graph): { op: string; names: string[]; target: Target }[] {
  const copies = graph.outputs.filter(({ id }) => PASSED_THROUGH.includes(code.opcode(code.rowOf(id))));
  return [
    ...copies.map(() => ({ op: "CAST", names: [], target: NOTHING })),
    ...graph.operations.flatMap(({ id, op, names, inputs }) =>
      new Array(op === "CONCAT" ? inputs.length : 1).fill({ op, names, target: { rows: [code.rowOf(id)] } }),
    ),
  ];
}

function joinByPosition(module: SpirvModule, graphs: Graph[], samples: Sample[]): Target[] {
  const dispatches = graphs.flatMap((graph) => dispatchesOf(module, graph));
  const subject = graphs.length === 1 ? `graph %${graphs[0].id}` : "a run of all its graphs";
  const runs = new Map<string, Set<number>>();
  const targets = samples.map((sample) => {
    const position = parseWholeNumber(sample.key);
    const dispatch = dispatches[position];
    if (!dispatch)
      throw mismatch(`it times dispatch ${clip(sample.key)}, but ${subject} makes ${dispatches.length}`, sample);
    if (!isOp(sample.op, dispatch.op) && !dispatch.names.includes(sample.op)) {
      throw mismatch(
        `dispatch ${position} is ${clip(sample.op) || "of no stated type"}, but in ${subject} it is ${dispatch.op}`,
        sample,
      );
    }
    const run = cached(runs, sample.run, () => new Set<number>());
    if (run.has(position)) throw mismatch(`dispatch ${position} is timed twice in one run`, sample);
    run.add(position);
    return dispatch.target;
  });
  for (const run of runs.values())
    if (run.size !== dispatches.length)
      throw mismatch(`a run has ${run.size} dispatches, but ${subject} makes ${dispatches.length}`);
  return targets;
}

/** The graph of each entry point, in their order. */
function enteredGraphs({ graphs, code }: SpirvModule): Graph[] {
  const byId = new Map(graphs.map((graph) => [graph.id, graph]));
  return code.rowsWith(Op.GraphEntryPointARM).flatMap((row) => byId.get(code.word(row, 1)) ?? []);
}

function byPosition(module: SpirvModule, samples: Sample[], graphId?: number): Target[] {
  const fits: { graph: Graph; targets: Target[] }[] = [];
  let failure: unknown = mismatch(graphId === undefined ? "it has no graph" : `it has no graph %${graphId}`);
  for (const graph of module.graphs.filter(({ id }) => (graphId ?? id) === id).reverse()) {
    try {
      fits.unshift({ graph, targets: joinByPosition(module, [graph], samples) });
    } catch (error) {
      failure = error;
    }
  }
  if (fits.length === 0) {
    const entered = enteredGraphs(module);
    // The emulation layer lowers every entry point into one run.
    const inFirst = entered.length > 1 ? dispatchesOf(module, entered[0]).length : Infinity;
    if (samples.some(({ key }) => parseWholeNumber(key) >= inFirst)) return joinByPosition(module, entered, samples);
    throw failure;
  }
  if (fits.length > 1)
    throw new SpirvError(
      "bad-timings",
      `the timings fit graphs ${fits.map(({ graph }) => graph.id).join(" and ")}: choose one with the option "graph"`,
    );
  return fits[0].targets;
}

/** Finds a module's operators by what a timings file calls them. */
export class Keys {
  private labels?: { whole: Map<string, number[]>; other: Map<string, number[]> };

  constructor(readonly module: SpirvModule) {}

  byNumber(keyedBy: "id" | "offset", number: number, op: string, sample: Sample): number {
    const { code } = this.module;
    const row = keyedBy === "id" ? code.rowOf(number) : code.rowAt(number);
    const subject = Number.isNaN(number) ? `"${clip(sample.key)}"` : `${keyedBy} ${number}`;
    if (row < 0) throw mismatch(`${subject} is not an ${keyedBy} in the module`, sample);
    if (!code.isExecutable(row)) throw mismatch(`${subject} is ${code.opName(row)}, not an operator`, sample);
    if (op !== "" && !isOp(op, code.opName(row)) && !isOp(`Op${op}`, code.opName(row)))
      throw mismatch(`${subject} is ${code.opName(row)}, not ${clip(op)}`, sample);
    return row;
  }

  /** Labels are joined by `;` with no escaping, so the longest run of parts that is a whole name is taken first. */
  byLabel(sample: Sample): Target {
    const { whole, other } = this.index();
    const label = whole.has(sample.key) ? sample.key : sample.key.replace(/^'(?=[=+\-@])/, "");
    if (whole.has(label)) return { rows: whole.get(label) ?? [], name: label };
    const parts = parseName(label).parts.map(({ text }) => text);
    const rows = new Set<number>();
    for (let start = 0; start < parts.length; ) {
      let end = Math.min(parts.length, start + MOST_FUSED_PARTS);
      while (end > start + 1 && !whole.has(parts.slice(start, end).join(";"))) end--;
      const text = parts.slice(start, end).join(";");
      const generated = /^(?:TOSA)?(\w*?)_?spirv_id_(\d+)$/i.exec(text.trim());
      const found =
        whole.get(text) ??
        other.get(text.trim()) ??
        (generated && [this.byNumber("id", Number(generated[2]), generated[1], sample)]);
      if (!found) throw mismatch(`no operator is labelled "${clip(text)}"`, sample);
      for (const row of found) rows.add(row);
      start = end;
    }
    return { rows: [...rows] };
  }

  has(label: string): boolean {
    const { whole, other } = this.index();
    return whole.has(label) || other.has(label);
  }

  private index(): NonNullable<Keys["labels"]> {
    if (this.labels) return this.labels;
    const whole = new Map<string, number[]>();
    const other = new Map<string, number[]>();
    for (const { id, names } of this.module.graphs.flatMap((graph) => graph.operations)) {
      for (const name of names) addTo(whole, name, this.module.code.rowOf(id));
    }
    for (const [name, rows] of whole) {
      const { parts, layer } = parseName(name);
      const aliases = [
        layer,
        ...parts
          .slice(0, MOST_FUSED_PARTS)
          .flatMap((part) => [part.text, part.kind === "executorch" ? part.nodeName : null]),
      ];
      for (const alias of new Set(aliases)) if (alias !== null) for (const row of rows) addTo(other, alias.trim(), row);
    }
    this.labels = { whole, other };
    return this.labels;
  }
}

/** What each sample timed. Anything that does not fit the module is refused, never guessed at. */
export function attribute(keys: Keys, { keyedBy, samples }: Timings, graph?: number): Target[] {
  if (keyedBy === "position") return byPosition(keys.module, samples, graph);
  const targets = new Map<string, Target>();
  return samples.map((sample) =>
    cached(targets, `${sample.op} ${sample.key}`, () => {
      if (sample.key === "") return NOTHING;
      return keyedBy === "label"
        ? keys.byLabel(sample)
        : { rows: [keys.byNumber(keyedBy, parseWholeNumber(sample.key), sample.op, sample)] };
    }),
  );
}
