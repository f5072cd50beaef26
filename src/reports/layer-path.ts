import { cached } from "../base/collections.js";
import { parseName } from "../index.js";

const DEEPEST = 64;

/** Splits layer names into their hierarchy: at `/`, or at `.` for ExecuTorch's module paths. A fused name goes by its first named part. */
export class LayerPaths {
  private readonly paths = new Map<string, { parts: string[]; separator: string }>();

  /** `name` is a raw debug name. */
  of(name: string): { parts: string[]; separator: string } {
    return cached(this.paths, name, () => {
      const { parts } = parseName(name);
      const part = parts.find(({ kind }) => kind !== "location") ?? parts[0];
      if (part?.kind === "executorch")
        return { parts: (part.modulePath ?? part.nodeName ?? part.text).split(".", DEEPEST), separator: "." };
      return {
        parts: part?.kind === "plain" ? part.text.split("/", DEEPEST).filter(Boolean) : part ? [part.text] : [],
        separator: "/",
      };
    });
  }

  /** Of the first name that is not empty. */
  first(names: string[]): { parts: string[]; separator: string } {
    return this.of(names.find((name) => this.of(name).parts.length > 0) ?? "");
  }
}
