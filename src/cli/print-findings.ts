import { groupBy } from "../core/base/collections.js";
import { binaryPlace, type FileFindings, type Finding, findingsIn, withoutRepeats } from "../jobs/export/findings.js";
import { plural } from "../jobs/text/plural.js";
import { type Flags, oneOf } from "./arguments.js";
import { print } from "./output.js";

const MOST_OF_A_KIND = 5;

export function findingsFormat(flags: Flags): "text" | "json" | "sarif" {
  return oneOf(flags, "format", ["text", "json", "sarif"] as const) ?? (flags.json === undefined ? "text" : "json");
}

/** As compilers print theirs, which editors and CI already parse. */
function printFinding(finding: Finding, count = 1): void {
  const { file, line, path, level, message, rule } = finding;
  const times = count > 1 ? `, and ${plural(count - 1, "more time")}` : "";
  print(`${file ? `${file}:${line}` : path}: ${level}: ${message} (in ${binaryPlace(finding)}${times}) [${rule}]`);
}

export function printFindings(files: FileFindings[], { all }: Flags): void {
  const findings = files.flatMap(findingsIn);
  if (all !== undefined) {
    for (const finding of findings) printFinding(finding);
    return;
  }
  for (const alike of groupBy(withoutRepeats(findings), ({ finding }) => finding.kind).values()) {
    for (const { finding, count } of alike.slice(0, MOST_OF_A_KIND)) printFinding(finding, count);
    if (alike.length > MOST_OF_A_KIND)
      print(`  and ${alike.length - MOST_OF_A_KIND} more like these; --all lists them`);
  }
}
