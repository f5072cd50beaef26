// A graph's operators, grouped into the layers that a probe reads and a comparison names.
import { addTo, groupBy } from "../../../core/base/collections.js";
import type { ExecuTorchPart } from "../../../core/graph/executorch.js";
import { joinedLabels, layerOfParts, type NamePart, parseName } from "../../../core/graph/names.js";
import type { Graph, Operation } from "../../../core/graph/types.js";
import type { SpirvModule } from "../../../model/module.js";
import { costLabel } from "../../text/python-frames.js";

/** One call of a PyTorch module, or else the operators that share a name. */
export interface Layer {
  /** As `size` and `profile` name it. */
  name: string;
  /** The name with its places, or a module's path with `@1`, `@2` and so on for later calls. Stored runs have it. */
  key: string;
  /** The key of its module's call, then those of the modules around that. Empty if it belongs to no module. */
  modules: string[];
  /** Whether its operators have no name of the user's, as for a lookup table that a pass made. */
  isUnnamed: boolean;
  /** In run order. */
  operations: Operation[];
}

/** They rearrange values, and compute nothing. */
export const MOVES = ["RESHAPE", "TRANSPOSE"];

/** PyTorch marks a module's later calls in the keys of its stack. */
function moduleKeys({ text, modulePath }: ExecuTorchPart): string[] {
  if (modulePath === null) return [];
  const stack: Record<string, unknown[]> = JSON.parse(text).torch_info.nn_module_stack;
  return Object.entries(stack)
    .flatMap(([key, entry]) => (entry?.[0] ? `${entry[0]}`.replace(/(@\d+)?$/, /@\d+$/.exec(key)?.[0] ?? "$&") : []))
    .reverse();
}

function describe(module: SpirvModule, { id, names }: Operation): Omit<Layer, "operations"> {
  const parts = parseName(names.find(Boolean) ?? "").parts;
  const labelOf = (part: NamePart): string => costLabel(part, module.index);
  const name = layerOfParts(parts, labelOf) ?? `%${id}`;
  const torch = parts.find((part) => part.kind === "executorch");
  const modules = torch ? moduleKeys(torch) : [];
  const isUnnamed = parts.length === 0 || (!!torch && modules.length + torch.stack.length === 0);
  return { name, key: modules[0] ?? joinedLabels(parts, labelOf) ?? name, modules, isUnnamed };
}

export function usersByProducer({ operations }: Graph): Map<number, Operation[]> {
  const users = new Map<number, Operation[]>();
  for (const operation of operations) for (const { from } of operation.inputs) addTo(users, from, operation);
  return users;
}

/** In the order of their last operators. */
export function layersOf(module: SpirvModule, graph: Graph): Layer[] {
  const homes = new Map(graph.operations.map((operation) => [operation.id, describe(module, operation)]));
  const users = usersByProducer(graph);
  const producerOf = ({ inputs }: Operation): Omit<Layer, "operations"> | undefined =>
    inputs.map(({ from }) => homes.get(from)).find(Boolean);
  const lastWork = new Map(
    graph.operations.flatMap(({ id, op }, at) => (MOVES.includes(op) ? [] : [[homes.get(id)?.key, at] as const])),
  );
  for (const [at, operation] of graph.operations.entries()) {
    const [own, producer] = [homes.get(operation.id), producerOf(operation)];
    // Passes move a layer's last transpose or reshape past the layers that follow, and it keeps its name.
    const isMoved = MOVES.includes(operation.op) && (lastWork.get(own?.key) ?? Infinity) < at;
    // A table in the middle of a softmax or a norm is part of that layer.
    const isInside =
      own?.isUnnamed &&
      (lastWork.get(producer?.key) ?? -1) > at &&
      users.get(operation.id)?.every(({ id }) => homes.get(id)?.key === producer?.key);
    if (producer && (isMoved || isInside)) homes.set(operation.id, producer);
  }
  const groups = groupBy(graph.operations.toReversed(), ({ id }) => homes.get(id)?.key ?? null);
  return Array.from(groups.values(), (operations) => ({
    ...(homes.get(operations[0].id) as Omit<Layer, "operations">),
    operations: operations.reverse(),
  })).reverse();
}
