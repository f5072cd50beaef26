import { SpirvError } from "../base/errors.js";
import type { Text } from "../io/text-input.js";
import { parse } from "./csv.js";

export interface Row {
  cells: string[];
  /** For messages: "line 7" or "entry 3". */
  where: string;
  /** Its byte in the file, where that is known. */
  offset(): number | undefined;
}

/** Rows of text under a header, from CSV or JSON. */
export interface Table {
  header: string[];
  rows: Row[];
  /** The decimal mark that this kind of file has unless a cell says otherwise. */
  usualMark: "." | null;
}

const DELIMITERS = [",", ";", "\t", "|"];
const LONGEST_PREAMBLE = 200;

export function badTimings(message: string, row?: Row): SpirvError {
  return new SpirvError("bad-timings", `in the timings, ${row ? `${row.where}: ` : ""}${message}`, row?.offset());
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
  const rows: Row[] = [];
  let line = firstLine;
  let position = 0;
  parse<string[]>(text.replace(/" $/, '"'), {
    delimiter,
    newline: "\n",
    step({ data, errors, meta }) {
      const start = position;
      const row: Row = {
        cells: data.map((cell) => cell.trim().replace(/^"(.*)"$/s, "$1")),
        where: `line ${line}`,
        offset: () => byteAt(start),
      };
      if (errors.length > 0) throw badTimings("a quote is not closed", row);
      line += text.slice(start, meta.cursor).split("\n").length - 1;
      position = meta.cursor;
      if (row.cells.some(Boolean) && !(rows.length > 0 && row.cells[0].startsWith("# "))) rows.push(row);
    },
  });
  const header = rows[0].cells;
  const tooLong = rows.find((row) => row.cells.slice(header.length).some(Boolean));
  if (tooLong)
    throw badTimings(`it has more cells than the header: put quotes round a cell that holds "${delimiter}"`, tooLong);
  const isRepeatedHeader = ({ cells }: Row): boolean => cells.every((cell, at) => cell === header[at]);
  return { header, rows: rows.filter((row) => !isRepeatedHeader(row)), usualMark: delimiter === ";" ? null : "." };
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A list of objects, with a column for each key that the first hundred use. */
export function jsonTable(entries: unknown[]): Table {
  const header = [
    ...new Set(entries.slice(0, 100).flatMap((entry) => (isObject(entry) ? Object.keys(entry).slice(0, 100) : []))),
  ];
  const rows = entries.map((entry, at): Row => {
    const row: Row = { cells: [], where: `entry ${at}`, offset: () => undefined };
    if (!isObject(entry)) throw badTimings("it is not an object", row);
    row.cells = header.map((key) => {
      const value = entry[key];
      // An exponent shows that the point is a decimal one.
      if (typeof value === "number") return Number.isInteger(value) ? String(value) : value.toExponential();
      return typeof value === "string"
        ? value
        : Array.isArray(value) && value.every((part) => typeof part === "string")
          ? value.join(";")
          : "";
    });
    return row;
  });
  return { header, rows, usualMark: "." };
}
