// `probe FLAGS -- PROGRAM`.

import type { ShaderProbeOptions } from "../../jobs/probe/shader/add-probes.js";
import { findingsOf, isAt } from "../../jobs/probe/shader/findings.js";
import { isFault } from "../../jobs/probe/shader/marks.js";
import { programFolder } from "../../jobs/program/manifest.js";
import { ProgramProbes } from "../../jobs/program/program-probes.js";
import { loopsIn, summaryJson, summaryLines } from "../../jobs/program/summary.js";
import { withFlagNames } from "../../jobs/text/flag-names.js";
import { printable } from "../../jobs/text/printable.js";
import { decode } from "../../model/decode/decode.js";
import { type LineQuery, parseQuery } from "../../model/find/query.js";
import type { SpirvModule } from "../../model/module.js";
import type { FileOptions } from "../../node/decode-file.js";
import { buildLayer } from "../../node/probe/program/layer.js";
import { runProbed } from "../../node/probe/program/run.js";
import { prepareRunFolder, writeRunFolder } from "../../node/probe/program/run-folder.js";
import { storesOf } from "../../node/store/open.js";
import { Exit, type Flags, UsageError } from "../arguments.js";
import { quoters } from "../open.js";
import { warn, writeBytes } from "../output.js";
import { shippedFile } from "../shipped-file.js";

function placeToIgnore(text: string): LineQuery {
  const query = parseQuery(text);
  if (query.kind !== "line") throw new UsageError(`--ignore takes FILE:LINE, not "${text}"`);
  return query;
}

export async function probeProgram(
  command: string[],
  probes: ShaderProbeOptions,
  options: FileOptions,
  flags: Flags,
): Promise<number> {
  const stray = (["binding", "sidecar", "module"] as const).find((flag) => flags[flag] !== undefined);
  if (stray) throw new UsageError(`--${stray} is for probing files, not a program`);
  const ignored = flags.ignore?.map(placeToIgnore) ?? [];
  const quoter = await quoters(flags);
  const library = buildLayer(shippedFile("../integrations/vulkan"));
  if (flags.out !== undefined) prepareRunFolder(flags.out);

  const secrets: string[] = [];
  const store = options.store ? storesOf({ ...options, onStoreFile: (path) => secrets.push(path) }) : undefined;
  const open = async (bytes: Uint8Array): Promise<SpirvModule> =>
    (await decode(bytes, { ...options, sidecar: undefined, store, keepConstants: true })).modules[0];
  const run = await runProbed(command, library, new ProgramProbes(probes, open));

  const findings = findingsOf(run.shaders, ignored, quoter);
  const summary = { run, probes, findings, loops: loopsIn(run, quoter), folder: flags.out };
  const lines =
    flags.json === undefined
      ? summaryLines(summary).map((line) => printable(withFlagNames(line)))
      : [JSON.stringify(summaryJson(summary))];
  writeBytes(Buffer.from(`${lines.join("\n")}\n`), 2);
  for (const query of flags.json === undefined ? ignored : [])
    if (!findings.some((finding) => finding.isIgnored && isAt(finding, query)))
      warn(`--ignore ${query.file}:${query.line} fits no finding`);
  if (flags.out !== undefined) await writeRunFolder(flags.out, programFolder(summary, ignored), [...new Set(secrets)]);
  if (run.status !== 0) return run.status;
  if (findings.some(({ subject, isIgnored }) => isFault(subject) && !isIgnored)) return Exit.Finding;
  return run.shaders.length === 0 ? Exit.Failure : Exit.Success;
}
