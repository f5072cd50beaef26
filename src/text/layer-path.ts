import { cached } from "../base/collections.js";
import { LONG_TEXT } from "../export/text-table.js";
import { parseName } from "../graph/names.js";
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

/** Splits layer names into their hierarchy: at `/`, or at `.` for ExecuTorch's module paths. A fused name goes by its first named part. */
export class LayerPaths {
  private readonly long = new Map<string, LayerPath>();

  /** With a module's index, the paths are those that its costs are summed under. */
  constructor(private readonly module?: number) {}

  /** Of the first raw debug name that is not empty. */
  first(names: string[]): LayerPath {
    for (const name of names) {
      const path =
        name.length > LONG_TEXT ? cached(this.long, name, () => split(name, this.module)) : split(name, this.module);
      if (path.parts.length > 0) return path;
    }
    return NO_PATH;
  }
}
