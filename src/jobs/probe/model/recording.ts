// The reference that integrations/pytorch records: every node of one export. See docs/probes.md.
import { decodeUtf8 } from "../../../core/base/bytes.js";
import { distinct, groupBy } from "../../../core/base/collections.js";
import { SpirvError } from "../../../core/base/errors.js";
import type { Quantization } from "../../../core/containers/found.js";
import { type ExecuTorchPart, execuTorchPart } from "../../../core/graph/executorch.js";
import type { ArrayArchive } from "../../../core/io/npz.js";
import { costLabel, ownPlace } from "../../text/python-frames.js";

const INDEX_KEY = "spirv_debuginfo";
const VERSION = 1;
/** The quantiser gives a layer and one of these after it a single result. */
const FUSED = /^aten\.(relu|relu6|hardtanh|clamp)_?\./;

interface RecordedNode {
  name: string;
  op: string;
  inputs: string[];
  quantization: Quantization | null;
  torch_info: unknown;
}

interface Index {
  version: number;
  graph: number;
  nodes: RecordedNode[];
  outputs: string[];
  delegates: number[];
}

/** A node, with any activation that is fused with it. */
export interface RecordedLayer {
  /** The name of its last node, whose value is its result. */
  key: string;
  nodes: string[];
  layer: string;
  /** Such as "softmax". */
  op: string;
  file: string | null;
  line: number | null;
  inputs: RecordedLayer[];
  quantization: Quantization | null;
  isOutput: boolean;
}

export interface Recording extends Pick<Index, "graph" | "delegates"> {
  name: string;
  /** In run order. */
  layers: RecordedLayer[];
  byNode: Map<string, RecordedLayer>;
  arrays: ArrayArchive;
}

function parseIndex(bytes: ArrayLike<number>, name: string): Index {
  let version: unknown;
  try {
    const index: Index = JSON.parse(decodeUtf8(Uint8Array.from(bytes)));
    const isNode = ({ name, op, inputs, quantization }: RecordedNode): boolean =>
      [name, op, ...inputs].every((text) => typeof text === "string") &&
      (quantization === null ||
        (quantization.scale > 0 &&
          [quantization.zeroPoint, quantization.min, quantization.max].every(Number.isInteger)));
    version = index.version;
    if (
      version === VERSION &&
      index.nodes.every(isNode) &&
      index.delegates.every(Number.isInteger) &&
      Array.isArray(index.outputs)
    )
      return index;
  } catch {
    // Text that is not JSON, and JSON that lacks a list, get the same message.
  }
  const fault = typeof version === "number" && version > VERSION ? "is from a later release" : "is damaged";
  throw new SpirvError("bad-array", `${name} ${fault}: record it again`, 0);
}

function describe({ name, op, torch_info }: RecordedNode): Pick<RecordedLayer, "layer" | "op" | "file" | "line"> {
  const part = execuTorchPart("", { aten_info: { node_name: name }, torch_info }) as ExecuTorchPart;
  const { file = null, line = null } = part.stack.length > 0 ? ownPlace(part.stack) : {};
  return {
    layer: op === "input" ? `(input ${name})` : costLabel(part, 0),
    op: op.split(".")[1]?.replace(/_$/, "") ?? op,
    file,
    line,
  };
}

/** Null for any other archive. */
export async function recordingIn(arrays: ArrayArchive, name: string): Promise<Recording | null> {
  if (!arrays.keys.includes(INDEX_KEY)) return null;
  const { graph, nodes, outputs, delegates } = parseIndex((await arrays.read(INDEX_KEY)).values, name);
  const users = groupBy(
    nodes.flatMap(({ inputs }) => inputs),
    (input) => input,
  );
  const byNode = new Map<string, RecordedLayer>();
  for (const node of nodes) {
    const inputs = distinct(node.inputs.flatMap((input) => byNode.get(input) ?? []));
    const [before] = inputs;
    const own = { key: node.name, quantization: node.quantization, isOutput: outputs.includes(node.name) };
    const isFused =
      FUSED.test(node.op) &&
      node.quantization &&
      before?.quantization === null &&
      before.op !== "input" &&
      !before.isOutput &&
      users.get(before.key)?.length === 1;
    byNode.set(
      node.name,
      isFused
        ? Object.assign(before, own, { nodes: [...before.nodes, node.name] })
        : { ...describe(node), ...own, nodes: [node.name], inputs },
    );
  }
  return { name, graph, delegates, arrays, byNode, layers: distinct([...byNode.values()]) };
}
