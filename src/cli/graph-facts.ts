// What lookup says of a graph's inputs, operators and weights, beyond their names.

import { cached } from "../core/base/collections.js";
import { FIRST_OPERAND, setNamed } from "../core/grammar/sets.js";
import type { Attributes } from "../core/graph/attributes.js";
import { parseName } from "../core/graph/names.js";
import { allPorts } from "../core/graph/ports.js";
import type { Location } from "../core/lookup/location.js";
import { attributesText, tensorText, usersText, weightPlaceText } from "../jobs/text/describe.js";
import { ownFrame } from "../jobs/text/python-frames.js";
import type { SpirvModule } from "../model/module.js";
import { attributesOf } from "../model/operators.js";
import { tensorValue } from "../model/summaries.js";
import type { Weight } from "../model/weights.js";
import { weightsOf } from "../model/weights.js";

const MOST_OPERANDS = 16;

// Finding them reads every operator, so it is done once for a module, and only if a query needs it.
const weights = new Map<SpirvModule, Map<number, Weight>>();

/** The fields that an operator or a weight has in JSON. */
export function graphFields(module: SpirvModule, { id }: Location): { attributes?: Attributes; weight?: Weight } {
  if (id === null) return {};
  const { code } = module;
  const row = code.rowOf(id);
  const body = code.bodyAt(row);
  if (body) return body.kind === "graph" && code.isExecutable(row) ? { attributes: attributesOf(module, id) } : {};
  if (!tensorValue(module, id)) return {};
  const weight = cached(weights, module, () => new Map(weightsOf(module).map((each) => [each.id, each]))).get(id);
  return weight ? { weight } : {};
}

/** What the text shows of a graph's value besides its location: its type, its ExecuTorch node, and the user's own line. */
export function tensorFields(module: SpirvModule, location: Location): object {
  const tensor = tensorValue(module, location.id ?? 0);
  if (!tensor) return {};
  const { elementType = null, shape = null } = tensor.kind === "tensor" ? tensor : {};
  const node = location.names.flatMap((name) => parseName(name).parts).find((part) => part.kind === "executorch");
  const { function: name, file, line } = ownFrame(location);
  return {
    elementType,
    shape,
    node: node?.nodeName ?? null,
    exportedNode: node?.earlierNodeNames.at(-1) ?? null,
    ownFrame: line === null ? null : { function: name, file, line },
  };
}

/** The converter leaves the names of a model's inputs to the VGF, and gives their tensors the graph's name. */
export function portFacts(module: SpirvModule, { id, op }: Location): string[] {
  const inputs = op === "OpGraphInputARM" ? allPorts(module.resolver.code, module.parts.found.bindingNames) : [];
  return inputs.filter((input) => input.id === id && input.name !== null).map(({ name }) => `input ${name}`);
}

/** `input %20 (1x32x32x3 float32), weight %35 (8x3x3x3 float32)`. */
function dataText(module: SpirvModule, id: number, attributes: Attributes): string {
  const { code } = module;
  const row = code.rowOf(id);
  const operands = setNamed(code.setName(row) ?? "").layout(code.word(row, 4))?.operands ?? [];
  const texts = Array.from(code.words(row, FIRST_OPERAND)).flatMap((value, at) => {
    const name = operands[Math.min(at, operands.length - 1)]?.name ?? "";
    const tensor = name in attributes ? undefined : tensorValue(module, value);
    return tensor ? [`${name} %${value}${tensor.kind === "tensor" ? ` (${tensorText(tensor)})` : ""}`.trim()] : [];
  });
  return (texts.length > MOST_OPERANDS ? [...texts.slice(0, MOST_OPERANDS), "…"] : texts).join(", ");
}

export function operatorFacts(module: SpirvModule, location: Location): string[] {
  const { attributes, weight } = graphFields(module, location);
  if (weight) return [`weight of ${weightPlaceText(weight)}`, `used by ${usersText(weight)}`];
  if (!attributes) return [];
  const [data, settings] = [dataText(module, location.id ?? 0, attributes), attributesText(attributes)];
  return [data && `takes ${data}`, settings && `with ${settings}`].filter(Boolean);
}
