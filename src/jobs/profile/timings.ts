import { cached } from "../../core/base/collections.js";
import { clip, type SpirvError } from "../../core/base/errors.js";
import { decodeText, NOT_UNICODE, parseJson, type Text } from "../../core/io/text-input.js";
import {
  columnsLike,
  columnsNamed,
  countColumns,
  countsCycles,
  type KeyKind,
  keyColumn,
  millisecondsIn,
  scaleOf,
  timeColumns,
} from "./columns.js";
import { type DecimalMark, decimalMarkOf, parseNumber, stepOf } from "./numbers.js";
import type { Samples } from "./samples.js";
import { badTimings, csvTable, isObject, jsonTable, type Table } from "./table.js";
import { isTotalLabel, withoutTotals } from "./totals.js";

export interface TimingsOptions {
  /** The time column, where a file has several. */
  column?: string;
  /** The decimal mark, where a file leaves it in doubt. */
  decimal?: DecimalMark;
}

export interface Timings {
  /** "position" is the emulation layer's count of dispatches. */
  keyedBy: KeyKind;
  /** Times in any unit of seconds become "ms". */
  unit: "ms" | "cycles" | "units";
  samples: Samples;
  /** The samples that are not totals of others. */
  kept: Uint32Array;
}

const OP_COLUMN = /^(op|operator|operatorname|optype|operatortype)$/;
const RUN_COLUMN = /^(submission|graphdispatch|run|iter|iteration)(id|no|number|index)?$/;
const UNIT_COLUMN = /^(time)?units?$/;
const OVER_RUNS = /^(totals?|sum|all|mean|average|avg|median|min|max|stdd?ev|std)$/i;
const NEEDS = "a column named id, offset or label, and a time column such as time_ms, cycles or samples";

function whichColumn(fault: string, values: string[]): SpirvError {
  const choices = { question: "Which column is the time?", option: "column", values };
  return badTimings(`${fault}: pick ${clip(values.join(" or "), 400)} with the option "column"`, undefined, choices);
}

function readTable(input: Uint8Array | string, { column }: TimingsOptions): Table {
  const decoded = decodeText(input);
  // The scenario runner saves the layer's JSON with its C string's terminator.
  const text = { ...decoded, text: decoded.text.replace(/\0(?=\s*$)/, "") };
  if (text.text.trim() === "") throw badTimings("there is nothing: the file is empty");
  if (/^\s*<\?xml|<!\[CDATA\[/.test(text.text.slice(0, 4096))) {
    throw badTimings(
      "this is the estimator's .dat file, whose ids are hardware stripes: give a table of its api_labels and cycles",
    );
  }
  if (text.text.startsWith("PK\x03\x04")) throw badTimings("this is a workbook: save it as CSV");
  if (text.text.slice(0, 4).includes("\0")) throw badTimings(NOT_UNICODE);
  const isJson = /^\s*(\{|\[\s*[{\]])/.test(text.text);
  const lists = isJson ? jsonTables(text) : [];
  const tablesWith = (costs: (header: string[]) => number[]): Table[] => {
    const isHeader = (header: string[]): boolean => !!keyColumn(header) && costs(header).length > 0;
    return isJson ? lists.filter(({ header }) => isHeader(header)) : [csvTable(text, isHeader) ?? []].flat();
  };
  let tables = tablesWith((header) => (column === undefined ? timeColumns(header) : columnsNamed(header, column)));
  if (tables.length === 0 && column === undefined) tables = tablesWith(countColumns);
  if (tables.length === 1) return tables[0];
  const [keyed] = tables.length === 0 ? tablesWith((header) => [...header.keys()].slice(1)) : [];
  if (keyed && column !== undefined)
    throw badTimings(
      `the option "column" names "${clip(column)}", but the columns are ${clip(keyed.header.join(", "), 400)}`,
    );
  const others = keyed?.header.filter((name, at) => name !== "" && at !== keyColumn(keyed.header)?.at) ?? [];
  if (others.length > 0) throw whichColumn("no column is named as a time column is, such as time_ms", others);
  throw badTimings(isJson ? `there must be one list of objects with ${NEEDS}` : `no line is a header with ${NEEDS}`);
}

function jsonTables(text: Text): Table[] {
  const isJsonLines = /^\s*\{.*\}[ \t\r]*\n\s*\{/.test(text.text.slice(0, 65536));
  const json = parseJson(
    isJsonLines ? { ...text, text: `[${text.text.trim().replace(/\}\s*\n\s*\{/g, "},{")}]` } : text,
    "bad-timings",
    "the timings file",
  );
  if (isObject(json) && "Timestamps" in json) {
    throw badTimings(
      "the scenario runner times whole dispatches, which cannot be split by layer: use its --emulation-layer-profiling-dump-dir",
    );
  }
  // The emulation layer's by_operator is its samples over again, so it is never added in.
  const lists = isObject(json) ? ("samples" in json ? [json.samples] : Object.values(json)) : [json];
  return lists.filter((list) => Array.isArray(list)).map(jsonTable);
}

/** `known` are the columns that have another use. */
function costColumn({ header, count, cell }: Table, known: number[], wanted?: string): number {
  let columns = wanted === undefined ? timeColumns(header) : columnsNamed(header, wanted);
  if (columns.length === 0) {
    // A count beside other numbers may be of calls, with the time under a name that we do not know.
    const counts = countColumns(header);
    const isNumeric = (at: number): boolean =>
      /^[\d.,\s]*\d(e[+-]?\d+)?\s?([nuµμ\uFFFDm]?s)?$/i.test(count > 0 ? cell(0, at).slice(0, 64) : "");
    const isRival = (at: number): boolean => /\p{L}/u.test(header[at]) && !known.includes(at) && isNumeric(at);
    columns = [...header.keys()].filter((at) => counts.includes(at) || isRival(at));
  }
  if (columns.length === 1) return columns[0];
  throw whichColumn(
    "it is ambiguous which column is the time",
    columns.map((at) => header[at]),
  );
}

function readTimes(
  table: Table,
  column: number,
  columnScale: number | null,
  options: TimingsOptions,
): Pick<Samples, "times" | "step" | "finestStep"> & { hasUnits: boolean } {
  const { count } = table;
  const partsAt = (row: number): string[] =>
    /^'?(.*?)(?:\s?([nuµμ\uFFFDm]?s))?$/s.exec(table.cell(row, column).slice(0, 64)) ?? ["", ""];
  const mark = options.decimal ?? decimalMarkOf(count, (row) => partsAt(row)[1], table.usualMark);
  if (typeof mark !== "string") {
    const doubtful = clip(table.cell(mark.doubtful, column));
    throw badTimings(
      `"${doubtful}" is ambiguous, as its mark may be decimal or for thousands: say which with the option "decimal"`,
      table.placeOf(mark.doubtful),
      {
        question: `The mark in "${doubtful}" may be decimal or for thousands. How is a half written?`,
        option: "decimal",
        values: [".", ","],
      },
    );
  }
  const hasUnits = someRow(table, (row) => table.cell(row, column).slice(0, 64).endsWith("s"));
  const scaleFor = (unit?: string): number =>
    unit ? millisecondsIn(unit) : (columnScale ?? (hasUnits ? Number.NaN : 1));
  const times = new Float64Array(count);
  let finestStep = Infinity;
  for (let row = 0; row < count; row++) {
    const [cell, number, unit] = partsAt(row);
    const scale = scaleFor(unit);
    times[row] = parseNumber(number, mark) * scale;
    if (!(times[row] >= 0 && times[row] < Infinity))
      throw badTimings(`"${clip(cell)}" under ${table.header[column]} is not a time`, table.placeOf(row));
    finestStep = Math.min(finestStep, stepOf(number, mark) * scale);
  }
  const step = (row: number): number => stepOf(partsAt(row)[1], mark) * scaleFor(partsAt(row)[2]);
  return { times, step, finestStep, hasUnits };
}

/** Where a column gives each row's unit of time, the table with that unit written after the time. */
function withUnits(table: Table, column: number): Table {
  const [unitAt] = columnsLike(table.header, UNIT_COLUMN);
  if (unitAt === undefined) return table;
  const suffixes = new Map<string, string>();
  const suffixOf = (unit: string): string =>
    ["ns", "us", "ms", "s"].find((each) => scaleOf(each) === scaleOf(unit)) ?? "";
  const cell = (row: number, at: number): string =>
    table.cell(row, at) + (at === column ? cached(suffixes, table.cell(row, unitAt).slice(0, 64), suffixOf) : "");
  return { ...table, cell };
}

function someRow({ count }: Table, test: (row: number) => boolean): boolean {
  for (let row = 0; row < count; row++) if (test(row)) return true;
  return false;
}

/** Each row's run. A blank cell goes on with the run above it, as a merged cell is saved. */
function readRuns({ count, cell, placeOf }: Table, columns: number[], keyAt: number): Uint32Array {
  const current = columns.map(() => "");
  const numbers = new Map([[current.join(), 0]]);
  const runs = new Uint32Array(count);
  for (let row = 0; row < count && columns.length > 0; row++) {
    for (const [at, column] of columns.entries()) {
      const run = cell(row, column);
      if (run.length < 8 && OVER_RUNS.test(run) && cell(row, keyAt) !== "")
        throw badTimings(`"${run}" is not a run, but sums up others: delete such rows`, placeOf(row));
      current[at] = run || current[at];
    }
    runs[row] = cached(numbers, current.join(), () => numbers.size);
  }
  return runs;
}

/**
 * Reads the emulation layer's JSON, or any CSV or JSON table with a key and a time.
 * `isName` tells of a label whether an operator has it.
 */
export function readTimings(
  input: Uint8Array | string,
  options: TimingsOptions,
  isName: (label: string) => boolean,
): Timings {
  const table = readTable(input, options);
  const { header, count, cell, placeOf } = table;
  const { keyedBy, at: keyAt } = keyColumn(header) ?? { keyedBy: "id", at: 0 };
  if (keyedBy === "id" && columnsLike(header, /^(op|total)cycles$/).length > 1) {
    throw badTimings(
      "these are the estimator's rows, whose id is a hardware stripe and not a SPIR-V id: key them by api_labels instead",
    );
  }
  const [opAt] = columnsLike(header, OP_COLUMN);
  const runAt = columnsLike(header, RUN_COLUMN);
  const keys = [...header.keys()].filter((at) => keyColumn([header[at]]));
  const column = costColumn(table, [...keys, ...runAt], options.column);
  if (count === 0) throw badTimings("there are no rows under the header");
  if (!someRow(table, (row) => cell(row, keyAt) !== "")) throw badTimings(`the column ${header[keyAt]} is empty`);

  const scale = scaleOf(header[column]);
  const { hasUnits, ...times } = readTimes(withUnits(table, column), column, scale, options);
  const runs = readRuns(table, runAt, keyAt);
  const samples: Samples = {
    ...times,
    runs,
    // A total's label may be in the first column, which need not be the key's.
    key: (row) => cell(row, keyAt) || (isTotalLabel(cell(row, 0)) && opAt !== 0 ? cell(row, 0) : ""),
    op: (row) => (opAt === undefined ? "" : cell(row, opAt)),
    placeOf,
  };
  const kept = withoutTotals(samples, (key) => keyedBy === "label" && isName(key));
  if (runs[kept[0]] === 0 && kept.some((sample) => runs[sample] !== 0))
    throw badTimings(
      `it has no ${header[runAt[0]]}, though later rows have: give one on each run's first row`,
      placeOf(kept[0]),
    );
  return {
    keyedBy,
    unit: scale !== null || hasUnits ? "ms" : countsCycles(header[column]) ? "cycles" : "units",
    samples,
    kept,
  };
}
