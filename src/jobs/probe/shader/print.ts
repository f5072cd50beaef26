// Prints variables at a line, in each copy of it.
import { distinct, groupBy } from "../../../core/base/collections.js";
import { clip, SpirvError } from "../../../core/base/errors.js";
import { Op } from "../../../core/grammar/op.generated.js";
import { Producer, producerOf } from "../../../core/grammar/producers.js";
import { endsWithPath, pathKey } from "../../../core/sources/paths.js";
import { parseQuery } from "../../../model/find/query.js";
import type { SpirvModule } from "../../../model/module.js";
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";
import { copiesOf, joinCopies } from "./copies.js";
import { type LateIndex, MOST_LEAVES, type Part, stepsOf } from "./leaves.js";
import { partsOf } from "./numbers.js";
import { readPart } from "./read-part.js";
import { plainName, type Reporter } from "./reporter.js";
import { Watcher } from "./watcher.js";

/** By line, then by function and inlined copy: the rows of one file's code. */
function copiesByLine(module: SpirvModule, rows: number[], file: string): Map<number, number[][]> {
  const files = distinct(rows.flatMap((row) => module.lineOf(row)?.file ?? []));
  const fitting = files.filter((each) => endsWithPath(pathKey(each), pathKey(file)));
  const exact = fitting.filter((each) => pathKey(each) === pathKey(file));
  const chosen = exact.length > 0 ? exact : fitting;
  if (new Set(chosen.map(pathKey)).size !== 1) {
    const fault = chosen.length === 0 ? "no code is from" : "several files fit";
    throw new SpirvError(
      "no-match",
      `${fault} ${clip(file)}: the module has ${clip(files.map((each) => each || "a file with no name, as in :42").join(", "), 400) || "no lines"}`,
    );
  }
  const stray = joinCopies(module);
  const lines = groupBy(rows, (row) => {
    const line = module.lineOf(row);
    return line?.line && !stray.has(row) && chosen.includes(line.file) ? line.line : null;
  });
  return new Map(Array.from(lines, ([line, all]) => [line, copiesOf(module, all)]));
}

const KEPT_PRINTS = 16;
/** Debug printf takes at most 255 values, and a double takes three. */
const MOST_SCALARS = 64;

const isSpecialised = (index: Part["indexes"][number]): index is LateIndex =>
  typeof index === "object" && typeof index.value === "number";

/** The leaves of each report. An element that a pipeline may not have is in a report of its own. */
function batchesOf(editor: Editor, leaves: Part[]): Part[][] {
  const scalarsIn = (type: number): number => {
    const parts = partsOf(editor, type);
    return parts ? parts.count * (partsOf(editor, parts.type)?.count ?? 1) : 1;
  };
  const elements = groupBy(leaves, ({ indexes }) =>
    indexes
      .filter(isSpecialised)
      .map(({ value }) => value)
      .join(),
  );
  return [...elements.values()].flatMap((own) => {
    const batches: Part[][] = [];
    let room = 0;
    for (const leaf of own) {
      const scalars = scalarsIn(editor.code.ids[leaf.type]);
      if (scalars > room) [batches[batches.length], room] = [[], MOST_SCALARS];
      batches[batches.length - 1].push(leaf);
      room -= scalars;
    }
    return batches;
  });
}

/** `missing` are the members that nothing holds. */
function addPrint(
  reporter: Reporter,
  place: Cursor,
  about: number,
  path: string,
  leaves: Part[],
  missing: string[],
): void {
  const { editor } = reporter;
  const bool = editor.type("OpTypeBool");
  const tests: number[] = [];
  const values = leaves.map((leaf) => readPart(editor, place, leaf, tests));
  const guards = tests.length > 0 ? [tests.reduce((a, b) => place.add("OpLogicalAnd", bool, a, b))] : [];
  const textOf = (formats: string[]): string =>
    [
      ...leaves.map((leaf, at) => `${plainName(leaf.path)} = ${formats[at]}`),
      ...missing.map((member) => `${plainName(member)} = ?`),
    ].join(", ");
  reporter.add(place, {
    about,
    values,
    guards,
    messages: (formats) => [{ format: textOf(formats), kept: KEPT_PRINTS, subject: plainName(path) }],
    conditions: (_body, _scalars, given) => given.map((holds) => ({ holds })),
  });
}

function refusal(
  module: SpirvModule,
  path: string,
  at: string,
  line: number,
  lines: Map<number, number[][]>,
): SpirvError {
  const watcher = new Watcher(module);
  const copies = lines.get(line) ?? [];
  const misses = copies.map((rows) => watcher.see(path, rows));
  if (misses.includes("no such member"))
    return new SpirvError(
      "no-match",
      `${clip(stepsOf(path)[0])} has no member ${clip(path)}: a path takes members, single components, and as indexes either numbers within the length or, for what is in memory, integer variables`,
    );
  const nearest = [...lines.keys()]
    .sort((a, b) => Math.abs(a - line) - Math.abs(b - line) || b - a)
    .find((each) => lines.get(each)?.some((rows) => typeof watcher.see(path, rows) === "object"));
  const inScope = distinct(
    copies.flatMap(([row]) => module.resolver.shader.variables.inScopeAt(row).map(({ variable }) => variable.name)),
  );
  const others =
    inScope.length > 0
      ? `these are: ${clip(inScope.filter(Boolean).join(", "), 400)}`
      : "no variable is, so compile with full debug info";
  const isNaga = producerOf(module.generator) === Producer.Naga;
  const fault =
    copies.length === 0
      ? `${at} has no code of its own`
      : misses.includes("ambiguous")
        ? `several variables are called ${clip(stepsOf(path)[0])}, and the module does not say which is meant at ${at}`
        : misses.includes("no value")
          ? `${clip(path)} is optimised out at ${at}, is not set yet, or holds no numbers`
          : `${clip(path)} is ${isNaga ? "a `let`, for which naga records no name," : "optimised out"} or not in scope at ${at}${nearest === undefined ? `, where ${others}` : ""}`;
  const remedy =
    nearest === undefined
      ? "it can be seen at no line of that file"
      : `the nearest line where ${clip(path)} can be seen is ${nearest}`;
  return new SpirvError("cannot-probe", `${fault}; ${remedy}`);
}

/** How many inlined copies there are of the function that a row is from, whether or not they have its line. */
function copyCount(module: SpirvModule, rows: number[], own: number): number {
  const { scopes } = module.resolver.shader;
  const functionOf = (row: number): number => scopes.functionOf(scopes.at(row)?.scope ?? -1);
  const owner = functionOf(own);
  const same = owner < 0 ? [] : rows.filter((row) => functionOf(row) === owner);
  return distinct(same.flatMap((row) => module.scopeOf(row)?.inlinedAt ?? [])).length;
}

/** Whether a variable that is read before a copy of its line has had other values before that copy ends. */
function changesWithin({ code }: SpirvModule, watcher: Watcher, path: string, copy: number[]): boolean {
  const [first, last] = [copy, copy.slice(-1)].map((rows) => watcher.see(path, rows));
  if (typeof first !== "object" || typeof last !== "object" || first.row !== copy[0] || last.row === first.row)
    return false;
  const stores = code.rowsWith(Op.Store).filter((row) => row > first.row && row <= last.row);
  return first.leaves.some(
    ({ holder }, at) =>
      holder !== last.leaves[at]?.holder || stores.filter((row) => code.word(row, 1) === holder).length > 1,
  );
}

/** `rows` are the instructions that may be probed. */
export function addPrints(
  reporter: Reporter,
  paths: string[],
  at: string,
  rows: number[],
  onWarning?: (message: string) => void,
): void {
  const { editor } = reporter;
  const { module, code } = editor;
  const query = parseQuery(at);
  if (query.kind !== "line") throw new SpirvError("no-match", `the option "at" takes FILE:LINE, not "${clip(at)}"`);
  const lines = copiesByLine(module, rows, query.file);
  const copies = lines.get(query.line) ?? [];
  const watcher = new Watcher(module);
  const calls = copies.length > 0 ? copyCount(module, rows, copies[0][0]) : 0;
  if (calls > copies.length)
    onWarning?.(
      `${at} is optimised out of ${calls - copies.length} of its function's ${calls} inlined calls, which print nothing`,
    );
  for (const path of paths) {
    const sights = copies.flatMap((copy) => {
      const sight = watcher.see(path, copy);
      return typeof sight === "object" ? { ...sight, first: copy[0] } : [];
    });
    if (sights.length === 0) throw refusal(module, path, at, query.line, lines);
    if (sights.length < copies.length)
      onWarning?.(
        `${path} is optimised out in ${copies.length - sights.length} of the ${copies.length} copies of ${at}, which print nothing`,
      );
    if (copies.some((copy) => changesWithin(module, watcher, path, copy)))
      onWarning?.(`${path} changes within ${at}, as it would in an unrolled loop, and only its first value is printed`);
    for (const { row, leaves, missing, first } of sights) {
      if (leaves.length > MOST_LEAVES)
        throw new SpirvError(
          "cannot-probe",
          `${clip(path)} has more than ${MOST_LEAVES} values: name a part, such as ${clip(leaves[0].path)}`,
        );
      // A report needs an id that has the line.
      const about =
        code.ids[first] ||
        editor.before({ row: first }).add("OpCopyObject", editor.type("OpTypeInt", 32, 0), editor.uint(0));
      for (const [at, batch] of batchesOf(editor, leaves).entries())
        addPrint(reporter, editor.before({ row }), about, path, batch, at === 0 ? missing : []);
    }
    const last = sights[0].leaves.at(-1) as Part;
    if (last.path !== path && last.indexes.some(isSpecialised))
      onWarning?.(`the length of ${path} is specialised, and nothing after ${last.path} is printed`);
  }
}
