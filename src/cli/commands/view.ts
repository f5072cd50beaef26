import { readFileSync } from "node:fs";
import type { Preload } from "../../jobs/view/preload.js";
import { writeAtomically } from "../../node/atomic-write.js";
import { expectApart, isStandardOutput } from "../../node/same-file.js";
import { expectNoSidecarAt } from "../../node/sidecar-guard.js";
import { type Arguments, Exit, wholeNumber } from "../arguments.js";
import { flush, print, printJson } from "../output.js";
import { shippedFile } from "../shipped-file.js";
import { ViewFiles } from "../view-files.js";
import { serve } from "../view-server.js";

function pageWith(preload?: Preload): string {
  const page = readFileSync(shippedFile("viewer.html"), "utf8");
  // With every "<" escaped, no file name can close the script element.
  const element = (): string =>
    `<script id="preload" type="application/json">${JSON.stringify(preload).replaceAll("<", "\\u003c")}</script>`;
  return preload ? page.replace("<!--preload-->", element) : page;
}

export async function view({ operands: [path, ...runs], flags: given }: Arguments): Promise<Exit> {
  const flags = { ...given, run: [...runs, ...(given.run ?? [])] };
  const { out, json } = flags;
  if (out !== undefined) {
    expectApart([out], [path, ...(flags.sidecars ?? []), ...(flags.timings ?? [])]);
    expectNoSidecarAt(out);
  }
  const files = path === undefined ? undefined : new ViewFiles(path, flags);
  const preload = await files?.preload();
  if (out !== undefined) {
    // Which sources and timings there are is known only now.
    expectApart([out], [...(files?.watched.paths ?? [])]);
    const chunks = [Buffer.from(pageWith(preload))];
    await writeAtomically([{ path: out, chunks, secrets: [...(files?.watched.paths ?? [])] }]);
    const stored = preload?.files.some((file) => Object.keys(file.stored ?? {}).length > 0);
    if (!isStandardOutput(out))
      json === undefined
        ? print(`wrote ${out}${stored ? ", with the source and names that the store has for it" : ""}`)
        : printJson({ output: out });
    return Exit.Success;
  }
  const url = await serve(pageWith, files, wholeNumber(flags, "port", 0, 65535) ?? 0);
  print(json === undefined ? `serving ${url} (Ctrl+C stops it)` : JSON.stringify({ url }));
  flush();
  return new Promise(() => {});
}
