import { sum } from "../base/collections.js";
import { clip } from "../base/errors.js";
import { decodeText, parseJson } from "../io/text-input.js";
import { type DecimalMark, decimalMarkOf, parseNumber } from "./numbers.js";
import { badTimings, csvTable, isObject, jsonTable, type Row, type Table } from "./table.js";

export interface TimingsOptions {
  /** The time column, where a file has several. */
  column?: string;
  /** The decimal mark, where a file leaves it in doubt. */
  decimal?: DecimalMark;
}

export interface Sample {
  /** The cell that says what was timed; empty for time that belongs to nothing. */
  key: string;
  time: number;
  /** The operator type, where the file gives one to check. */
  op: string;
  run: string;
  row: Row;
}

export interface Timings {
  /** "position" is the emulation layer's count of dispatches. */
  keyedBy: "id" | "offset" | "label" | "position";
  /** Times in any unit of seconds become "ms". */
  unit: "ms" | "cycles" | "units";
  samples: Sample[];
}

const KEY_COLUMNS = [
  ["position", /^pipelineindex$/],
  ["id", /^(spirv|result|op|operator|operation|instruction)?id$/],
  ["offset", /^(byte)?offset$/],
  ["label", /^(api)?labels?$|^(debug|layer|node)?name$|^layer$/],
] as const;
const MILLISECONDS: Readonly<Record<string, number>> = { ns: 1e-6, us: 1e-3, ms: 1, s: 1e3 };
const UNIT = "(?:(n|u|m)s|(nano|micro|milli)?sec(?:ond)?s?|(s))";
const TIME_COLUMN = new RegExp(
  `^(?:total|self|avg|average|mean|gpu|op|exec|execution)?(?:time|duration|latency|elapsed|cost)(?:in)?${UNIT}?$|^${UNIT}$`,
);
const CYCLES_COLUMN = /^(?:total|op|gpu|npu|avg)?(?:cycles?|ticks)(?:count)?(?:delta)?$/;

const simplified = (name: string): string =>
  name
    .toLowerCase()
    .replace(/[µμ]/g, "u")
    .replace(/[^a-z0-9]/g, "");

/** Milliseconds per unit of a time column; null if its name gives no unit. */
function scaleOf(name: string): number | null {
  const [, ...groups] = TIME_COLUMN.exec(name) ?? /(?:(n|u|m)s)$/.exec(name) ?? [];
  const prefix = groups.find(Boolean);
  if (prefix) return MILLISECONDS[{ nano: "ns", micro: "us", milli: "ms", s: "s" }[prefix] ?? `${prefix}s`];
  return /sec(ond)?s?$/.test(name) ? MILLISECONDS.s : null;
}

function timeColumns(names: string[], wanted?: string): number[] {
  const those = (test: (name: string) => boolean): number[] => names.flatMap((name, at) => (test(name) ? [at] : []));
  if (wanted !== undefined) return those((name) => name === simplified(wanted));
  const times = those((name) => TIME_COLUMN.test(name));
  return times.length > 0 ? times : those((name) => CYCLES_COLUMN.test(name));
}

function keyColumn(names: string[]): { keyedBy: Timings["keyedBy"]; at: number } | undefined {
  return KEY_COLUMNS.map(([keyedBy, pattern]) => ({ keyedBy, at: names.findIndex((name) => pattern.test(name)) })).find(
    ({ at }) => at >= 0,
  );
}

const NEEDS =
  'a column named id, offset or label, and a time column such as time_ms or cycles (name another with the option "column")';

function readTable(input: Uint8Array | string, options: TimingsOptions): Table {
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
  const isHeader = (cells: string[]): boolean =>
    !!keyColumn(cells.map(simplified)) && timeColumns(cells.map(simplified), options.column).length > 0;
  if (!/^\s*(\{|\[\s*[{\]])/.test(text.text)) {
    const table = csvTable(text, isHeader);
    if (!table) throw badTimings(`no line is a header with ${NEEDS}`);
    return table;
  }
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
  const tables = lists
    .filter((list) => Array.isArray(list))
    .map(jsonTable)
    .filter(({ header }) => isHeader(header));
  if (tables.length !== 1) throw badTimings(`there must be one list of objects with ${NEEDS}`);
  return tables[0];
}

function readTimes(
  table: Table,
  column: number,
  columnScale: number | null,
  options: TimingsOptions,
): { times: number[]; hasUnits: boolean } {
  const parts = table.rows.map(
    ({ cells }) => /^'?(.*?)(?:\s?([nuµμm]?s))?$/s.exec((cells[column] ?? "").slice(0, 64)) ?? ["", ""],
  );
  const mark =
    options.decimal ??
    decimalMarkOf(
      parts.map((part) => part[1]),
      table.usualMark,
    );
  if (typeof mark !== "string") {
    const row = table.rows[mark.doubtful];
    throw badTimings(
      `"${clip(row.cells[column])}" is ambiguous, as its mark may be decimal or for thousands: say which with the option "decimal"`,
      row,
    );
  }
  const hasUnits = parts.some((part) => part[2]);
  const times = parts.map(([cell, number, unit], at) => {
    const scale = unit ? MILLISECONDS[simplified(unit)] : (columnScale ?? (hasUnits ? Number.NaN : 1));
    const time = parseNumber(number, mark) * scale;
    if (!(time >= 0 && time < Infinity))
      throw badTimings(`"${clip(cell)}" under ${table.header[column]} is not a time`, table.rows[at]);
    return time;
  });
  return { times, hasUnits };
}

/** A spreadsheet's last row often adds up the others. */
function withoutTotal(samples: Sample[]): Sample[] {
  const last = samples.at(-1);
  if (!last || !/^((grand |sub)?total|sum|summe|gesamt)?:?$/i.test(last.key)) return samples;
  const rest = samples.slice(0, -1);
  return Math.abs(sum(rest.map(({ time }) => time)) - last.time) <= last.time * 1e-3 ? rest : samples;
}

/** Reads the emulation layer's JSON, or any CSV or JSON table with a key and a time. */
export function readTimings(input: Uint8Array | string, options: TimingsOptions = {}): Timings {
  const table = readTable(input, options);
  const names = table.header.map(simplified);
  const { keyedBy, at: keyAt } = keyColumn(names) ?? { keyedBy: "id", at: 0 };
  if (keyedBy === "id" && names.includes("opcycles") && names.includes("totalcycles")) {
    throw badTimings(
      "these are the estimator's rows, whose id is a hardware stripe and not a SPIR-V id: key them by api_labels instead",
    );
  }
  const [column, ...others] = timeColumns(names, options.column);
  if (others.length > 0) {
    throw badTimings(
      `it is ambiguous which column is the time: pick ${[column, ...others].map((at) => table.header[at]).join(" or ")} with the option "column"`,
    );
  }
  if (table.rows.length === 0) throw badTimings("there are no rows under the header");

  if (table.rows.every(({ cells }) => !cells[keyAt])) throw badTimings(`the column ${table.header[keyAt]} is empty`);

  const isCycles = /cycle|tick/.test(names[column]);
  const scale = isCycles ? null : scaleOf(names[column]);
  const { times, hasUnits } = readTimes(table, column, scale, options);
  const opAt = names.findIndex((name) => /^(op|operator|operatorname|optype|operatortype)$/.test(name));
  const runAt = names.flatMap((name, at) => (/^(submission|graphdispatch|run|iteration)$/.test(name) ? [at] : []));
  const samples = table.rows.map((row, at): Sample => {
    const { cells } = row;
    return {
      key: cells[keyAt] ?? "",
      time: times[at],
      op: cells[opAt] ?? "",
      run: runAt.map((each) => cells[each]).join(),
      row,
    };
  });
  return {
    keyedBy,
    unit: scale !== null || hasUnits ? "ms" : isCycles ? "cycles" : "units",
    samples: withoutTotal(samples),
  };
}
