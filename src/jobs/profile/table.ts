import { Column } from "../../core/base/collections.js";
import { type Choices, SpirvError } from "../../core/base/errors.js";
import type { Text } from "../../core/io/text-input.js";
import { withEncodingFault } from "../../core/io/text-input.js";
import { Cells } from "./cells.js";
import { parse } from "./csv.js";

/** Where a row is, for messages. */
export interface Place {
  /** "line 7" or "entry 3". */
  where: string;
  /** Its byte in the file, where that is known. */
  offset?: number;
}

/** Rows of text under a header, from CSV or JSON. */
export interface Table {
  header: string[];
  /** How many rows there are. */
  count: number;
  /** Empty where a row has no such cell. */
  cell(row: number, column: number): string;
  placeOf(row: number): Place;
  /** The decimal mark that this kind of file has unless a cell says otherwise. */
  usualMark: "." | null;
}

const DELIMITERS = [",", ";", "\t", "|"];
const LONGEST_PREAMBLE = 200;

export function badTimings(message: string, place?: Place, choices?: Choices): SpirvError {
  return new SpirvError(
    "bad-timings",
    `in the timings, ${place ? `${place.where}: ` : ""}${withEncodingFault(message)}`,
    place?.offset,
    { choices },
  );
}

/** Finds the delimiter and the header together, so that a title above the header misleads neither. */
export function csvTable({ text: original, byteAt }: Text, isHeader: (cells: string[]) => boolean): Table | null {
  // One kind of line end, with the length kept so that offsets stay true.
  const text = original.replaceAll("\r\n", " \n").replaceAll("\r", "\n");
  let start = 0;
  for (const [skipped, line] of text.split("\n", LONGEST_PREAMBLE).entries()) {
    const delimiter = DELIMITERS.find((each) =>
      isHeader(parse<string[]>(line.trimEnd(), { delimiter: each }).data[0] ?? []),
    );
    if (delimiter) return readRows(text.slice(start), delimiter, skipped + 1, (index) => byteAt(start + index));
    start += line.length + 1;
  }
  return null;
}

function readRows(text: string, delimiter: string, firstLine: number, byteAt: Text["byteAt"]): Table {
  const cells = new Cells();
  const starts = new Column(new Uint32Array(0));
  const placeAt = (start: number): Place => {
    let line = firstLine;
    for (let at = text.indexOf("\n"); at >= 0 && at < start; at = text.indexOf("\n", at + 1)) line++;
    return { where: `line ${line}`, offset: byteAt(start) };
  };
  let header: string[] = [];
  let position = 0;
  let tooLong = -1;
  parse<string[]>(text.endsWith('" ') ? text.slice(0, -1) : text, {
    delimiter,
    newline: "\n",
    // Its fast mode starts by splitting the whole text into lines.
    fastMode: false,
    step({ data, errors, meta }) {
      const start = position;
      position = meta.cursor;
      if (errors.length > 0) throw badTimings("a quote is not closed", placeAt(start));
      const row = data.map((cell) => cell.trim().replace(/^"(.*)"$/s, "$1"));
      if (!row.some(Boolean)) return;
      if (header.length === 0) header = row;
      if (row[0].startsWith("# ")) return;
      if (tooLong < 0 && row.length > header.length && row.slice(header.length).some(Boolean)) tooLong = start;
      // The header, or a repeat of it.
      if (row.every((cell, at) => cell === header[at])) return;
      cells.add(row);
      starts.push(start);
    },
  });
  cells.close();
  if (tooLong >= 0)
    throw badTimings(
      `it has more cells than the header: put quotes round a cell that holds "${delimiter}"`,
      placeAt(tooLong),
    );
  return {
    header,
    count: cells.count,
    cell: (row, column) => cells.at(row, column),
    placeOf: (row) => placeAt(starts.data[row]),
    usualMark: delimiter === ";" ? null : ".",
  };
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A list of objects, with a column for each key that the first hundred use. */
export function jsonTable(entries: unknown[]): Table {
  const header = [
    ...new Set(entries.slice(0, 100).flatMap((entry) => (isObject(entry) ? Object.keys(entry).slice(0, 100) : []))),
  ];
  const placeOf = (row: number): Place => ({ where: `entry ${row}` });
  const odd = entries.findIndex((entry) => !isObject(entry));
  if (odd >= 0) throw badTimings("it is not an object", placeOf(odd));
  const cell = (row: number, column: number): string =>
    cellText((entries[row] as Record<string, unknown>)[header[column]]);
  return { header, count: entries.length, cell, placeOf, usualMark: "." };
}

function cellText(value: unknown): string {
  // An exponent shows that the point is a decimal one.
  if (typeof value === "number") return Number.isInteger(value) ? String(value) : value.toExponential();
  if (typeof value === "string") return value;
  return Array.isArray(value) && value.every((part) => typeof part === "string") ? value.join(";") : "";
}
