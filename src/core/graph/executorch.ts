// The JSON object that ExecuTorch writes as an operator's name: pytorch/executorch, backends/arm/debug/schema.py.
import { distinct } from "../base/collections.js";
import type { Frame } from "../base/frames.js";

/** One ExecuTorch object of a debug name. */
export interface ExecuTorchPart {
  /** Tells it from the other kinds of part. */
  kind: "executorch";
  /** The JSON, as it was written. */
  text: string;
  /** The node that was lowered to the operator, such as "tosa_conv2d_default_1". */
  nodeName: string | null;
  /** That node's operator, such as "tosa.CONV2D.default". */
  operatorName: string | null;
  /** The names that the node had in earlier graphs, latest first. The last is the exported model's, such as "conv2d_1". */
  earlierNodeNames: string[];
  /** The dotted path of the innermost `nn.Module`; null for the root module, and where none was recorded. */
  modulePath: string | null;
  /** The class of each `nn.Module` around the operator, innermost first, such as "torch.nn.modules.linear.Linear". */
  moduleClasses: string[];
  /** The Python stack of the model, innermost frame first. It is empty for an operator that a pass made from nothing. */
  stack: Frame[];
  /** The frames that the compiler's passes added as they rewrote the node, latest first. */
  passes: Frame[];
}

const NO_MODULE = "_empty_nn_module_stack_from_metadata_hook";
const COMPILER_FILE = /(^|\/)(executorch\/(backends|exir)|torch\/(fx|_export)\/passes|torchao\/quantization\/pt2e)\//;

function field(value: unknown, key: string): unknown {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>)[key] : undefined;
}

function textOrNull(value: unknown): string | null {
  return typeof value === "string" && value !== "" ? value : null;
}

/** Outermost first. Code that torch.fx generated is in no file that anyone could open, so it is left out. */
function pythonFrames(trace: unknown): Frame[] {
  const frames: Frame[] = [];
  const lines = (Array.isArray(trace) ? trace : [trace]).flatMap((entry) => textOrNull(entry)?.split("\n") ?? []);
  for (const line of lines) {
    const match = /^File "([^"]*)", line (\d{1,10})(?:, in (.*))?$/.exec(line.trim());
    if (match && Number(match[2]) > 0 && !match[1].startsWith("<eval_with_key>"))
      frames.push({ function: match[3] ?? null, file: match[1], line: Number(match[2]) });
  }
  return frames;
}

/** A pass of the user's own is known by the methods that passes override. A `forward` is a model, wherever it lives. */
function isPass({ function: name, file }: Frame): boolean {
  const path = file?.replaceAll("\\", "/") ?? "";
  if (name === "call_operator" || (name === "call" && /pass[^/]*$/i.test(path))) return true;
  return name !== "forward" && COMPILER_FILE.test(path) && !/\/executorch\/.*\/tests?\//.test(path);
}

/** Null for JSON of any other kind. Arm's MLIA writes a short form that has only `node_name`. */
export function execuTorchPart(text: string, value: unknown): ExecuTorchPart | null {
  const aten = field(value, "aten_info") ?? (textOrNull(field(value, "node_name")) ? value : undefined);
  const torch = field(value, "torch_info");
  if (aten === undefined && torch === undefined) return null;

  const stack = field(torch, "nn_module_stack");
  const modules = typeof stack === "object" && stack !== null ? Object.values(stack).reverse() : [];
  const modulePath = textOrNull(field(modules[0], "0"));
  const nodeName = textOrNull(field(aten, "node_name"));
  const trace = field(torch, "node_trace");
  const traced = (Array.isArray(trace) ? trace : []).flatMap((node) => textOrNull(field(node, "name")) ?? []);

  // Passes append their frames, so the model's stack ends at the first of them.
  const frames = pythonFrames(field(torch, "stack_trace"));
  const firstPass = frames.findIndex(isPass);
  const passes = firstPass < 0 ? [] : frames.splice(firstPass);
  return {
    kind: "executorch",
    text,
    nodeName,
    operatorName: textOrNull(field(aten, "operator_name")),
    earlierNodeNames: distinct(traced.filter((name) => name !== nodeName)),
    modulePath: modulePath === NO_MODULE ? null : modulePath,
    moduleClasses: modulePath === NO_MODULE ? [] : modules.flatMap((module) => textOrNull(field(module, "1")) ?? []),
    stack: frames.reverse(),
    passes: passes.reverse(),
  };
}
