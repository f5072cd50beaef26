import type { Operation } from "../../core/graph/types.js";
import { ROUGH } from "../../jobs/compare/comparison.js";
import type { ModelChanges, RunErrors } from "../../jobs/view/results.js";
import type { SpirvModule } from "../../model/module.js";
import type { Address } from "../address.js";
import type { OpenModel, Part } from "../files/open-model.js";
import { type Child, span } from "../ui/dom.js";

/** What a comparison says of one layer. */
export interface LayerFinding {
  name: string;
  /** Its module, and its operators' rows there. A layer that is in no graph of this model has none. */
  operators: [module: SpirvModule, row: number][];
  address?: Address;
  /** For where there is little room: "12.5 dB", "changed". */
  brief: string;
  /** The same for the other figure of a recorded reference. */
  other?: string;
  /** From 0 to 1. */
  heat: number;
  /** Its height in the chart; null where it could not be matched. */
  level?: number | null;
  describe(): Child[];
}

/** A comparison of a model. Unlike a cost, it does not add up. */
export interface Findings {
  name: string;
  /** What its column is headed. */
  noun: string;
  otherNoun?: string;
  /** What the chart's bars are held to. */
  caption?: string;
  results: RunErrors | ModelChanges;
  /** The parts that it has figures for. It says nothing of the others. */
  parts: Part[];
  /** In run order. */
  layers: LayerFinding[];
  /** The layer to open at. */
  first?: LayerFinding;
  /** Sentences about the whole. */
  verdict: string[];
  /** What the ends of the colour scale mean. */
  scale: [cold: string, hot: string];
}

/** Where a layer is. It is shown at its operator `id`. */
export function placed(
  { parts }: OpenModel,
  pieces: { module: SpirvModule; operations: Operation[] }[],
  id: number | undefined,
): Pick<LayerFinding, "operators" | "address"> {
  const [first] = pieces;
  const part = parts.find(
    ({ module, graph }) => module === first?.module && module.code.bodyAt(module.code.rowOf(id ?? 0))?.id === graph?.id,
  );
  return {
    operators: pieces.flatMap(({ module, operations }) =>
      operations.map((each): [SpirvModule, number] => [module, module.code.rowOf(each.id)]),
    ),
    address: part && { ...part.address, at: `${id}` },
  };
}

const OUTCOMES = {
  errors: { wrong: "Wrong", sound: "Sound", unchecked: "Not checked" },
  changes: { wrong: "Different", sound: "Same", unchecked: "Not checked" },
};

/** The verdict in a word, since a sentence that starts well can end badly. */
export function badgeOf({ results }: Findings): HTMLElement {
  if (results.kind === "errors" && results.caveats.includes(ROUGH)) return span("badge rough", "Rough");
  return span(`badge ${results.verdict}`, OUTCOMES[results.kind][results.verdict]);
}

export function openingAt({ parts, first, name }: Findings): Address {
  return { ...parts[0].address, at: undefined, ...first?.address, cost: name };
}

/** The two figures of a recorded reference have one verdict. */
export const oneOfEach = (all: Findings[]): Findings[] =>
  all.filter((findings) => all.find(({ results }) => results === findings.results) === findings);
