// What `check` and `diff` find, in one form for terminals and for code scanning.
import { groupBy } from "../../core/base/collections.js";
import type { Diagnostic } from "../../model/check/diagnostic.js";
import { type Diff, VERDICTS } from "../diff/change.js";
import { hex } from "../text/describe.js";
import { urlOf } from "./source-map.js";

/** What `check` or `diff` found in one file. */
export type FileFindings = {
  /** The path of the module or container. For `diff`, that of AFTER. */
  file: string;
} & (
  | Diff
  | {
      /** Those of its modules. */
      diagnostics: Diagnostic[];
    }
);

export interface Finding extends Pick<Diagnostic, "file" | "line" | "module" | "message"> {
  level: "error" | "warning" | "note";
  rule: string;
  /** The module's file. */
  path: string;
  offset: number | null;
  /** The same for findings that differ only in their subject. */
  kind: string;
}

const LEVELS = { lost: "error", uncertain: "warning", removed: "note" } as const;

export function findingsIn(found: FileFindings): Finding[] {
  const path = found.file;
  if ("diagnostics" in found)
    return found.diagnostics.map(({ severity, code, ...rest }) => {
      const kind = `${severity} ${code} ${rest.message.replace(/"[^"]*"|\d+/g, "")}`;
      return { ...rest, level: severity, rule: code, path, kind };
    });
  return VERDICTS.flatMap((verdict) =>
    found[verdict].map(({ kind, name, detail, ...rest }) => {
      const [rule, message] = [`${verdict}-${kind}`, `${verdict} ${kind} ${name}${detail ? `: ${detail}` : ""}`];
      return { ...rest, level: LEVELS[verdict], rule, message, path, kind: rule };
    }),
  );
}

export const binaryPlace = ({ path, module, offset }: Finding): string =>
  `${path}, module ${module}${offset === null ? "" : ` @${hex(offset)}`}`;

/** Findings of one kind at one source line, or else in one file, are one: variants of a shader repeat each other's. */
export function withoutRepeats(findings: Finding[]): { finding: Finding; count: number }[] {
  const keyOf = ({ kind, message, file, line, path, rule }: Finding): string =>
    JSON.stringify([kind === rule ? message : kind, file ?? path, line]);
  return Array.from(groupBy(findings, keyOf).values(), (same) => ({ finding: same[0], count: same.length }));
}

/** Options for `toSarif`. */
export interface SarifOptions {
  /** Turns a recorded path into one from the repository's root. */
  pathOf?: (path: string) => string;
  /** Does that for a source, in place of `pathOf`. Null, for one that cannot be told from another, puts the result at the module's file. */
  sourceOf?: (
    name: string,
    recordedIn: {
      /** The module's file. */
      path: string;
      /** Its index there. */
      module: number;
    },
  ) => string | null;
  /** Why some files could not be checked. */
  failures?: string[];
}

/** In SARIF, braces mark a placeholder and brackets a link. */
const messageOf = (text: string): object => ({ text: text.replace(/[{}]/g, "$&$&").replace(/[[\]]/g, "\\$&") });

/** Unlike a source map's URL, a URI is all ASCII. */
const uriOf = (path: string): string => urlOf(path).replace(/[^\p{ASCII}\p{Cs}]/gu, encodeURIComponent);

/** A SARIF 2.1.0 log, for code scanning. A result is at its source line if it has one, and otherwise at its module's file. */
export function toSarif(files: FileFindings[], options: SarifOptions = {}): object {
  const { pathOf = (path) => path, sourceOf = pathOf, failures = [] } = options;
  // Two shaders in different folders may record one name, so names are resolved before repeats are joined.
  const placed = files.flatMap(findingsIn).map((finding): Finding => {
    const { file: name, line, message } = finding;
    const file = name === undefined ? name : sourceOf(name, finding);
    if (file !== null) return { ...finding, file };
    return { ...finding, file: undefined, line: undefined, message: `${name}:${line}: ${message}` };
  });
  const results = withoutRepeats(placed).map(({ finding, count }) => {
    const { rule, level, message, file, line, path } = finding;
    const physicalLocation = {
      artifactLocation: { uri: uriOf(file ?? pathOf(path)) },
      ...(line && { region: { startLine: line } }),
    };
    const text = messageOf(`${message} (in ${binaryPlace(finding)})`);
    return { ruleId: rule, level, message: text, locations: [{ physicalLocation }], occurrenceCount: count };
  });
  const rules = Array.from(new Set(results.map(({ ruleId }) => ruleId)), (id) => ({ id }));
  const invocation = {
    executionSuccessful: failures.length === 0,
    toolExecutionNotifications: failures.map((text) => ({ level: "error", message: messageOf(text) })),
  };
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver: { name: "spirv-debuginfo", rules } }, invocations: [invocation], results }],
  };
}
