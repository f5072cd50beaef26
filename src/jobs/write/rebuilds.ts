// Whether two sidecars come from builds of one program, so that the later may replace the earlier.
import { bytesOf, concat, SPIRV_MAGIC } from "../../core/base/bytes.js";
import { Op } from "../../core/grammar/op.generated.js";
import { parseName } from "../../core/graph/names.js";
import { isUsersOwn } from "../../core/graph/own-frames.js";
import { endsWithPath, pathKey, pathParts } from "../../core/sources/paths.js";
import { decodeSync } from "../../model/decode/decode-sync.js";
import { eachRun } from "../../symbols/sidecar/removed-runs.js";
import type { SidecarEntry } from "../../symbols/sidecar/sidecar.js";

interface MainSource {
  key: string;
  /** Its lines or, where its text is not embedded, the names in the debug info. */
  contents: Set<string>;
  /** One Python file can define several models. */
  isModel: boolean;
}

/** A file of the same name in another folder is the same file if it has this much in common. */
const SHARED_CONTENTS = 0.75;
const SHARED_LAYERS = 0.5;

/** The files that were compiled, and not those that they include, which many shaders share. */
function mainSourcesOf({ runs }: SidecarEntry): MainSource[] {
  const pieces: Uint32Array[] = [Uint32Array.of(SPIRV_MAGIC, 0x10000, 0, 0, 0)];
  eachRun(runs, (_, from, to) => pieces.push(runs.words.subarray(from, to)));
  const [module] = decodeSync(concat(pieces.map(bytesOf)), { partial: true }).modules;
  const { code, units, sources } = module;
  const strings = code.rowsWith(Op.String).map((row) => code.literalString(row, 2));
  const parts = code.hasRecord("graph", "DebugOperation") ? strings.flatMap((name) => parseName(name).parts) : [];
  const ofGraphs = parts.flatMap((part) =>
    part.kind === "executorch" ? (part.stack.find(isUsersOwn)?.file ?? []) : part.kind === "location" ? part.file : [],
  );
  const ofUnits = units.flatMap(({ file }) => file ?? []);
  const names = [
    ...(parts.length > 0 ? [] : code.rowsWith(Op.Name).map((row) => code.literalString(row, 2))),
    ...(parts.length > 0
      ? strings.map((name) => parseName(name).layer?.replace(/[^;]*[\\/](?=[^;]*:\d)/g, "") ?? "")
      : []),
  ];
  const files = new Set([...ofGraphs, ...(ofUnits.length > 0 ? ofUnits : sources.slice(0, 1).map(({ file }) => file))]);
  return Array.from(files, (file) => {
    const text = sources.find((source) => source.file === file)?.text;
    const lines = text?.split("\n").filter((line) => !line.startsWith("// OpModuleProcessed"));
    return {
      key: pathKey(file),
      isModel: parts.length > 0,
      contents: new Set(lines?.map((line) => line.trim()) ?? names),
    };
  });
}

function sharedShare(a: Set<string>, b: Set<string>): number {
  return [...a].filter((line) => b.has(line)).length / Math.min(a.size, b.size) || 0;
}

function isSameSource(a: MainSource, b: MainSource): boolean {
  if (pathParts(a.key).at(-1) !== pathParts(b.key).at(-1)) return false;
  return (
    a.isModel ||
    endsWithPath(a.key, b.key) ||
    endsWithPath(b.key, a.key) ||
    sharedShare(a.contents, b.contents) >= SHARED_CONTENTS
  );
}

/** A source of the old entries, if they name some and the new ones are not made from it. */
export function otherSourceIn(old: SidecarEntry[], entries: SidecarEntry[]): string | undefined {
  const [before, after] = [old, entries].map((each) => each.flatMap(mainSourcesOf));
  if (!before.some((source) => after.some((other) => isSameSource(source, other)))) return before[0]?.key;
  const [was, is] = [before, after].map(
    (each) => new Set(each.flatMap(({ isModel, contents }) => (isModel ? [...contents] : []))),
  );
  return was.size > 0 && sharedShare(was, is) < SHARED_LAYERS ? `another model of ${before[0].key}` : undefined;
}
