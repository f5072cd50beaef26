import type { Operation } from "../../core/graph/types.js";
import type { SpirvModule } from "../../model/module.js";
import type { Address } from "../address.js";
import type { OpenModel } from "../files/open-model.js";
import type { Child } from "../ui/dom.js";
import type { Results } from "./results.js";

/** What a comparison says of one layer. */
export interface LayerFinding {
  name: string;
  /** Its module, and its operators' rows there. A layer that is in no graph of this model has none. */
  operators: [module: SpirvModule, row: number][];
  address?: Address;
  /** For where there is little room: "12.5 dB", "changed". */
  brief: string;
  /** From 0 to 1. */
  heat: number;
  /** Its height in the chart; null where it could not be matched. */
  level?: number | null;
  describe(): Child[];
}

/** A comparison, for the whole of a model. Unlike a cost, it does not add up. */
export interface Findings {
  name: string;
  /** What its column is headed. */
  noun: string;
  results: Results;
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
