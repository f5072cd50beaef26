// Numbers as spreadsheets write them. A column is read as a whole, since one cell can settle what the others mean.

export type DecimalMark = "." | ",";

const BARE = /^\d+(?:\.\d+)?$/;
const SPACES = /[\s'’]/g;

/** The decimal mark that a cell proves, if it proves one. */
function provenMark(cell: string): DecimalMark | null {
  const marks = cell.match(/[.,]/g) ?? [];
  const last = marks.at(-1) as DecimalMark | undefined;
  if (!last) return null;
  if (marks.length > 1) return marks[0] === last ? (last === "." ? "," : ".") : last;
  return /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/.test(cell) ? null : last;
}

/** The decimal mark of a column of `count` cells, or the position of a cell that leaves it in doubt. */
export function decimalMarkOf(
  count: number,
  cellAt: (position: number) => string,
  usual: DecimalMark | null,
): DecimalMark | { doubtful: number } {
  let proven: DecimalMark | null = null;
  let doubtful = -1;
  for (let at = 0; at < count; at++) {
    const cell = cellAt(at);
    const mark = provenMark(cell.trim());
    proven ??= mark;
    if (mark !== null && mark !== proven) return { doubtful: at };
    if (doubtful < 0 && (cell.includes(",") || (usual === null && cell.includes(".")))) doubtful = at;
  }
  return proven ?? (doubtful < 0 ? "." : { doubtful });
}

/** NaN unless the cell is a number, with any thousands separators in their proper places. */
export function parseNumber(cell: string, mark: DecimalMark): number {
  if (mark === "." && BARE.test(cell)) return Number(cell);
  const group = mark === "." ? "," : ".";
  const [whole, fraction = "", ...more] = cell.trim().replace(SPACES, group).split(mark);
  if (more.length > 0 || (whole.includes(group) && !/^[+-]?\d{1,3}([.,]\d{2,3})*[.,]\d{3}$/.test(whole)))
    return Number.NaN;
  const plain = whole.replaceAll(group, "") + (fraction && `.${fraction}`);
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
}

/** An id or offset: `716`, `%716`, `0x2cc`, or as a spreadsheet dresses it, `18,807` or `716.00`. NaN otherwise. */
export function parseWholeNumber(cell: string): number {
  const text = cell.trim().replace(/^['%@]+/, "");
  if (/^(0x[\da-f]+|\d+)$/i.test(text)) return Number(text);
  const grouped =
    /^(\d{1,3}(?:[.,\s'’]\d{3})+|\d+)(?:[.,]0{1,2}|[.,]0{4,})?$/.exec(text) ?? /^(\d{4,})[.,]000$/.exec(text);
  return grouped ? Number(grouped[1].replace(/\D/g, "")) : Number.NaN;
}

/** What one in the last digit of a number is worth: 0.01 for "0.21". */
export function stepOf(cell: string, mark: DecimalMark): number {
  const [digits, exponent = "0"] = cell.trim().split(/e/i);
  return 10 ** (Number(exponent) - (digits.split(mark)[1]?.length ?? 0));
}
