// A graph's operators in full: settings and costs.
import type { Range } from "../core/containers/flatbuffer.js";
import { constantEntries } from "../core/containers/vgf/segments.js";
import { Op } from "../core/grammar/op.generated.js";
import type { Attributes } from "../core/graph/attributes.js";
import { type OperatorCosts, readCosts } from "../core/graph/operator-costs.js";
import type { SpirvModule } from "./module.js";

/** The settings of a graph's operator, such as `{stride: [2, 2]}`. Empty for any other id. */
export function attributesOf(module: SpirvModule, id: number): Attributes {
  return module.resolver.attributes.at(module.code.rowOf(id));
}

function constantIdAt({ code }: SpirvModule, row: number): number | null {
  return code.opcode(row) === Op.GraphConstantARM ? code.word(row, 3) : null;
}

export function costsAndPlaces(module: SpirvModule): { costs: OperatorCosts; places: (Range | null | undefined)[] } {
  const { weightRows: rows, weightBytes: bytes, ...operators } = readCosts(module.resolver.code);
  const { vgf, tableIndex = 0 } = module.parts.found.home ?? {};
  const places: (Range | null | undefined)[] = [];
  const entryOf = vgf && rows.length > 0 ? constantEntries(vgf, tableIndex) : undefined;
  const firstRows = new Map<number, number>();
  // A key is a byte of the file, so no two modules or VGFs share one by chance. A VGF's are negative.
  const keys = Float64Array.from(rows, (row, weight) => {
    const constantId = constantIdAt(module, row);
    const entry = entryOf && constantId !== null ? entryOf(constantId) : null;
    if (vgf && entry !== null && entry < vgf.byteLength) {
      places[weight] = vgf.weights?.[entry];
      bytes[weight] = places[weight]?.byteLength ?? bytes[weight];
      return -1 - vgf.offset - entry;
    }
    if (constantId !== null && !firstRows.has(constantId)) firstRows.set(constantId, row);
    return module.offset + module.code.offsetOf(firstRows.get(constantId ?? -1) ?? row);
  });
  return { costs: { ...operators, weights: { rows, bytes, keys } }, places };
}

/** What each operator of a module's graphs costs, with no object for each. */
export function operatorCosts(module: SpirvModule): OperatorCosts {
  return costsAndPlaces(module).costs;
}
