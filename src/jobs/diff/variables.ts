import { cached, groupBy } from "../../core/base/collections.js";
import { functionText } from "../text/describe.js";
import type { Binding, Described } from "./bindings.js";
import { type Finding, sourcePlace } from "./change.js";
import { type Matching, Proof } from "./matching.js";
import { lineage, missingParts } from "./members.js";
import { Survivors } from "./survivors.js";

/** The paths that unchanged code gives a holder at fewer places than it did. */
function thinnedPaths({ origin, survival }: Matching, olds: Binding[], news: Binding[]): string[] {
  const places = (bindings: Binding[] = []): number => new Set(bindings.map(({ site }) => site)).size;
  // A path can be long, and have many holders, so a key has only its number.
  const numbers = new Map<string, number>();
  const keyOf = (holder: number, path: string): string => `${holder} ${cached(numbers, path, () => numbers.size)}`;
  const now = groupBy(news, ({ path, holder }) => keyOf(origin[holder], path));
  const unchanged = groupBy(olds, ({ path, holder, site }) =>
    survival[holder] >= Proof.Sure && (site < 0 || survival[site] === Proof.Unchanged) ? keyOf(holder, path) : null,
  );
  return [...unchanged].flatMap(([key, bindings]) => (places(now.get(key)) < places(bindings) ? bindings[0].path : []));
}

function holdersIn(variables: Map<string, Described>): Set<number> {
  return new Set([...variables.values()].flatMap(({ bindings }) => bindings.map(({ holder }) => holder)));
}

/** What became of each variable or member that nothing holds any more, or that lacks one of its records. */
export function variableChanges(
  matching: Matching,
  olds: Map<string, Described>,
  news: Map<string, Described>,
): Finding[] {
  let survivors: Survivors | undefined;
  return [...olds].flatMap(([identity, { variable, bindings }]) => {
    const { name } = variable;
    const { bindings: now = [], isOptimizedOut = false } = news.get(identity) ?? {};
    const owner = variable.function === null ? "global" : `in ${functionText(variable.function)}`;
    const finding = (path: string, proof: Proof, more = ""): Finding => ({
      verdict: proof >= Proof.Sure ? "lost" : proof === Proof.Guess ? "uncertain" : "removed",
      kind: path === name ? "variable" : "member",
      name: path,
      detail: `${owner}${variable.line > 0 ? `, at ${variable.file ?? "??"}:${variable.line}` : ""}${more}`,
      offset: null,
      ...sourcePlace(variable),
    });

    const held = new Set(bindings.map(({ path }) => path));
    const around = new Set([...held].flatMap((path) => lineage(path, name)));
    const missing = missingParts(
      matching.before.module,
      variable,
      now.map(({ path }) => path),
    ).filter(({ path }) => around.has(path) || lineage(path, name).some((whole) => held.has(whole)));
    const gone = new Set(missing.map(({ path }) => path));
    const aroundGone = new Set([...gone].flatMap((path) => lineage(path, name)));
    const unrecorded = [...new Set(thinnedPaths(matching, bindings, now))];
    const aroundUnrecorded = new Set(unrecorded.flatMap((path) => lineage(path, name)));
    const thinned = unrecorded
      .filter((path) => !aroundGone.has(path) && !lineage(path, name).some((whole) => gone.has(whole)))
      .map((path) => finding(path, Proof.Sure, ", for one of its values"));
    if (missing.length === 0) return thinned;

    survivors ??= new Survivors(matching, holdersIn(news));
    const proofOf = survivors.of(variable, bindings, isOptimizedOut);
    return [
      ...missing.map((part) => finding(part.path, aroundUnrecorded.has(part.path) ? Proof.Sure : proofOf(part))),
      ...thinned,
    ];
  });
}
