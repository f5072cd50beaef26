import { type FileFindings, toSarif } from "../jobs/export/findings.js";
import { Repository } from "../node/repository.js";
import { printJson } from "./output.js";

/** Code scanning wants paths from the repository's root. */
export function printSarif(files: FileFindings[], failures: string[]): void {
  const repository = new Repository();
  const pathOf = (path: string): string => repository.pathOf(path);
  printJson(toSarif(files, { pathOf, sourceOf: (name, place) => repository.sourceOf(name, place), failures }));
}
