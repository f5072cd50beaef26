// What a header says: which column is the key and which the cost, and in what unit.

export type KeyKind = "id" | "offset" | "label" | "position";

const KEY_COLUMNS = [
  ["position", /^pipelineindex$/],
  ["id", /^(spirv|result|op|operator|operation|instruction)?id$/],
  ["offset", /^(byte)?offset$/],
  ["label", /^(api)?labels?$|^(debug|layer|node)?name$|^layer$/],
] as const;
const UNIT = "(?:[num]s|(?:[num]|nano|micro|milli)?sec(?:ond)?s?)";
const TIME = "(?:time|duration|latency|elapsed|cost)";
const KIND = "(?:total|self|avg|average|mean|gpu|op|exec|execution)";
const TIME_COLUMN = new RegExp(`^(?:${KIND}?${TIME}(?:in)?(?:${UNIT}|s)?|${UNIT}|s)$`);
const CYCLES_COLUMN = /^(?:total|op|gpu|npu|avg)?(?:cycles?|ticks)(?:count)?(?:delta)?$/;
const COUNT_COLUMN = /^(?:total|self|num)?(?:samples|(?:sample|hit)?counts?|hits)$/;
/** A unit is a word of its own, or is joined to one that we know: "params" and "instructions" have none. */
const UNIT_WORD = new RegExp(`(?:^|(?:${TIME}|${KIND}|cpu|npu|kernel|wall|median|min|max)(?:in)?)(${UNIT})$`);
const CYCLES_WORD = /^(?:total|op|gpu|cpu|npu|avg|clock)?(?:cycles?|ticks?)(?:count)?(?:delta)?$|cycles$/;
const MILLISECONDS: Readonly<Record<string, number>> = { n: 1e-6, u: 1e-3, m: 1, s: 1e3 };

/** The words of a name in any script, in lower case. Compatibility forms make "µ" and "㎳" ordinary letters. */
function wordsOf(name: string): string[] {
  const spaced = name
    .normalize("NFKC")
    // An export as ASCII makes "?" of "µ", and to drop that would leave seconds.
    .replace(/(?:μ|[?\uFFFD]+)(?=s)/gi, "u")
    .replace(/(?<=[a-z]{2})(?=[A-Z])|(?<=[^\p{ASCII}\p{Script=Latin}])(?=[a-zA-Z])/gu, " ");
  return spaced.toLowerCase().match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [];
}

/** The words that we may know, run together. Those of other scripts are passed over, so "Время (ms)" is a time. */
function simplified(name: string): string {
  return wordsOf(name)
    .filter((word) => /[a-z\d]/.test(word))
    .join("");
}

/** Milliseconds in one of a unit, such as "us" or "microseconds". */
export function millisecondsIn(unit: string): number {
  return MILLISECONDS[simplified(unit).replace("micro", "u")[0]];
}

/** Milliseconds per unit of a column; null if its name gives no unit of time. */
export function scaleOf(name: string): number | null {
  const words = wordsOf(name);
  const last = words.at(-1) ?? "";
  if (words.at(-2) === "per") return null;
  const unit = UNIT_WORD.exec(last)?.[1] ?? (last === "s" && TIME_COLUMN.test(simplified(name)) ? last : null);
  return unit === null ? null : millisecondsIn(unit);
}

export const countsCycles = (name: string): boolean => wordsOf(name).some((word) => CYCLES_WORD.test(word));

function where(header: string[], test: (name: string) => boolean): number[] {
  return header.flatMap((name, at) => (test(name) ? [at] : []));
}

export const columnsLike = (header: string[], pattern: RegExp): number[] =>
  where(header, (name) => pattern.test(simplified(name)));

export function keyColumn(header: string[]): { keyedBy: KeyKind; at: number } | undefined {
  return KEY_COLUMNS.map(([keyedBy, pattern]) => ({ keyedBy, at: columnsLike(header, pattern)[0] })).find(
    ({ at }) => at !== undefined,
  );
}

/** The columns of that very name, or else of that name but for letter case and punctuation. */
export function columnsNamed(header: string[], wanted: string): number[] {
  const exact = where(header, (name) => name !== "" && name === wanted.trim());
  const letters = wordsOf(wanted).join("");
  return exact.length > 0 || letters === "" ? exact : where(header, (name) => wordsOf(name).join("") === letters);
}

/** Times, or else cycles, or else a share of the time. */
export function timeColumns(header: string[]): number[] {
  const [times, cycles] = [columnsLike(header, TIME_COLUMN), columnsLike(header, CYCLES_COLUMN)];
  const isAbsolute = (at: number): boolean => !header[at].includes("%");
  return [times.filter(isAbsolute), cycles.filter(isAbsolute), times].find((each) => each.length > 0) ?? cycles;
}

/** What a sampling profiler gives in place of a time. */
export const countColumns = (header: string[]): number[] => columnsLike(header, COUNT_COLUMN);
