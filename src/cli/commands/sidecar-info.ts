import { plural } from "../../jobs/text/plural.js";
import { readDebugInfo } from "../../node/debug-info-file.js";
import { parseSidecar, sidecarVersion } from "../../symbols/sidecar/sidecar.js";
import { Exit, type Flags } from "../arguments.js";
import { scanOptions } from "../decode-options.js";
import { print, printJson } from "../output.js";

/** `info`, on a sidecar. */
export async function sidecarInfo(file: string, flags: Flags): Promise<Exit> {
  const bytes = await readDebugInfo(file, scanOptions(flags));
  const { entries, owners } = parseSidecar(bytes);
  const version = sidecarVersion(bytes);
  const modules = entries.map(({ index, hash, runs }) => ({
    index,
    hashes: { sha256: Buffer.from(hash).toString("hex") },
    debugBytes: 4 * (runs.words.length - 2 * runs.count),
  }));
  if (flags.json !== undefined) {
    printJson({ container: "sidecar", version, modules, strippedFiles: owners });
    return Exit.Success;
  }
  print(`${file}: sidecar, version ${version}, ${plural(modules.length, "module")}`);
  for (const owner of owners) print(`  written with ${owner}`);
  for (const { index, hashes, debugBytes } of modules) {
    print(`  module ${index}: ${plural(debugBytes, "byte")} of debug info`);
    print(`    sha256 of the stripped module: ${hashes.sha256}`);
  }
  return Exit.Success;
}
