// The differences from an earlier model, as findings about the later one.
import { groupBy } from "../../core/base/collections.js";
import { changesText, namedLayers } from "../../jobs/compare/compare-models.js";
import type { ModelChanges } from "../../jobs/view/results.js";
import type { OpenModel } from "../files/open-model.js";
import { textSection } from "../ui/details.js";
import { type Findings, type LayerFinding, placed } from "./findings.js";

export function changeFindings(results: ModelChanges, owner: OpenModel): Findings {
  const { rows, against } = results;
  const byName = groupBy(
    namedLayers(owner.model.modules.filter(({ graphs }) => graphs.length > 0)),
    ({ name }) => name,
  );
  const layers = rows.map(({ layer, change, details }): LayerFinding => {
    const pieces = byName.get(layer) ?? [];
    return {
      name: layer,
      ...placed(owner, pieces, pieces[0]?.operations.at(-1)?.id),
      brief: change,
      heat: 1,
      describe: () => [textSection(`${layer}: ${change} since ${against}`, details)],
    };
  });
  return {
    name: `Changes since ${against}`,
    noun: "Change",
    results,
    layers,
    first: layers.find(({ address }) => address),
    parts: owner.parts.filter(({ graph }) => graph),
    verdict: [changesText(results)],
    scale: ["same", "differs"],
  };
}
