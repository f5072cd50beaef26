export type FactKind = "layer" | "tensor" | "graph" | "line" | "scope";

/** One piece of debug info that is gone. */
export interface Change {
  /** The index of BEFORE's module in its file. */
  module: number;
  /** What it was. */
  kind: FactKind | "variable" | "member";
  /** Its source identity: a layer name, `file:line`, or a path such as `foo.b`. */
  name: string;
  /** More about it, for people. */
  detail: string | null;
  /** For a loss of code's debug info: the first instruction of AFTER that lacks it. */
  offset: number | null;
  /** The source file that it was about, where BEFORE says. */
  file?: string;
  /** With `file`: its line, from 1. */
  line?: number;
}

/** The debug info that one module has and a later one lacks. */
export interface Diff {
  /** Debug info whose code or value is provably still in AFTER. */
  lost: Change[];
  /** Debug info that went with its code. */
  removed: Change[];
  /** Debug info that may be lost: AFTER has code like its code, which cannot be proved to be the same. */
  uncertain: Change[];
  /** The index of each module of BEFORE that has no debug info to compare, or is unrelated. For those, an empty `lost` shows nothing. */
  unchecked: number[];
  /** Only where there are some: those of `unchecked` that have nothing in common with AFTER's module. */
  unrelated?: number[];
}

export const VERDICTS = ["lost", "uncertain", "removed"] as const;

/** A change, and the list that it belongs in. */
export interface Finding extends Omit<Change, "module"> {
  verdict: (typeof VERDICTS)[number];
}

export function sourcePlace(
  place?: { file: string | null; line: number | null } | null,
): Pick<Change, "file" | "line"> {
  return place?.file && place.line ? { file: place.file, line: place.line } : {};
}
