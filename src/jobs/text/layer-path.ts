import { memoized } from "../../core/base/collections.js";
import { parseName } from "../../core/graph/names.js";
import { costLabel } from "./python-frames.js";

const DEEPEST = 64;

export interface LayerPath {
  parts: string[];
  separator: string;
}

const NO_PATH: LayerPath = { parts: [], separator: "/" };

function split(name: string, module?: number): LayerPath {
  const { parts } = parseName(name);
  const part = parts.find(({ kind }) => kind !== "location") ?? parts[0];
  if (part?.kind === "executorch" && part.modulePath === null && module !== undefined)
    return { parts: [costLabel(part, module)], separator: "." };
  if (part?.kind === "executorch")
    return { parts: (part.modulePath ?? part.nodeName ?? part.text).split(".", DEEPEST), separator: "." };
  return {
    parts: part?.kind === "plain" ? part.text.split("/", DEEPEST).filter(Boolean) : part ? [part.text] : [],
    separator: "/",
  };
}

/**
 * Gives the hierarchy of the first of some raw debug names that is not empty: it is split at `/`, or at `.` for ExecuTorch's
 * module paths, and a fused name goes by its first named part. With a module's index, it is what costs are summed under.
 */
export function layerPaths(module?: number): (names: string[]) => LayerPath {
  const pathOf = memoized((name: string) => split(name, module));
  return (names) => names.map(pathOf).find(({ parts }) => parts.length > 0) ?? NO_PATH;
}
