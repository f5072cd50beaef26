import { clip } from "../../core/base/errors.js";
import { isNonSemantic, setNamed } from "../../core/grammar/sets.js";
import type { Diagnostic } from "./diagnostic.js";

type Fault = Pick<Diagnostic, "code" | "message" | "severity">;

const NON_SEMANTIC_IN_CORE = 0x10600;
/** The last version of the shader set whose operand counts the grammar gives. */
const KNOWN_VERSION = 101;

/** The number that ends an import's name; NaN if there is none. */
export function setVersion(importName: string): number {
  return Number(/DebugInfo\.(\d{1,9})$/.exec(importName)?.[1]);
}

/** Of a shader set. The older sets' producers add operands that their grammars lack, and so may a later version. */
export const allowsExtraOperands = (name: string): boolean => !isNonSemantic(name) || setVersion(name) > KNOWN_VERSION;

/** What is wrong with importing a set, in a module of this version and with these extensions. */
export function importFaults(name: string, version: number, extensions: string[]): Fault[] {
  const { kind } = setNamed(name);
  const faults: Fault[] = [];
  const add = (severity: Fault["severity"], code: Fault["code"], fault: string): void => {
    faults.push({ severity, code, message: `${clip(name)} ${fault}` });
  };
  const needs = (extension: string): void => {
    if (!extensions.includes(extension)) add("error", "missing-extension", `needs OpExtension "${extension}"`);
  };
  if (kind === "other" || !isNonSemantic(name)) return faults;
  if (version < NON_SEMANTIC_IN_CORE) needs("SPV_KHR_non_semantic_info");
  if (kind === "graph") needs("SPV_ARM_graph");
  if (kind === "draft") add("warning", "draft-set", "is an earlier draft, whose records are not read");
  else if (!(setVersion(name) >= (kind === "graph" ? 1 : 100)))
    add("error", "set-version", "does not end in a valid version");
  else if (kind === "graph" && setVersion(name) > 1) add("warning", "set-version", "is newer than this reader");
  return faults;
}
