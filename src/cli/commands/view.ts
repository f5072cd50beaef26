import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { SpirvError } from "../../base/errors.js";
import { DEFAULT_LIMITS } from "../../base/limits.js";
import { decode } from "../../index.js";
import { openInput } from "../../io/input.js";
import { Pacer } from "../../io/pacing.js";
import { readAll } from "../../io/watched-input.js";
import { writeAtomically } from "../../node/atomic-write.js";
import { type FileSource, withSource } from "../../node/files.js";
import { expectApart, isStandardOutput } from "../../node/same-file.js";
import { seekable } from "../../node/seekable.js";
import { expectNoSidecarAt } from "../../node/sidecar-file.js";
import { chosenModules } from "../../reports/choose-module.js";
import { checkSidecarStart } from "../../symbols/sidecar.js";
import type { Excerpts, Preload } from "../../viewer/preload.js";
import { type Arguments, Exit, type Flags, wholeNumber } from "../arguments.js";
import { flush, print, printJson } from "../output.js";
import { readTextFile } from "../read-text.js";
import { shippedFile } from "../shipped-file.js";
import { FILE_PATH, serve } from "../view-server.js";
import { profileOne } from "./profile.js";

const LARGEST_SAVED = 2 ** 28;

const base64 = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64");

function pageWith(preload?: Preload): string {
  const page = readFileSync(shippedFile("viewer.html"), "utf8");
  // With every "<" escaped, no file name can close the script element.
  const element = (): string =>
    `<script id="preload" type="application/json">${JSON.stringify(preload).replaceAll("<", "\\u003c")}</script>`;
  return preload ? page.replace("<!--preload-->", element) : page;
}

function readSidecar(path: string): Promise<Uint8Array> {
  return withSource(path, false, (source) =>
    readAll(openInput(source), new Pacer(), DEFAULT_LIMITS, checkSidecarStart),
  );
}

/** Decodes the file here first, so that a bad one is reported at once, and notes which of its bytes that took. */
async function prepare(path: string, file: FileSource, flags: Flags): Promise<Preload> {
  const sidecar = flags.sidecar === undefined ? undefined : await readSidecar(flags.sidecar);
  const timings = flags.timings === undefined ? undefined : await readTextFile(flags.timings);
  const partial = flags.partial !== undefined;
  const skip = wholeNumber(flags, "skip", 0);
  const excerpts: Excerpts = { size: file.size, ranges: [] };
  let saved = 0;
  const read = (offset: number, length: number): Uint8Array => {
    const bytes = file.read(offset, length);
    if (flags.out === undefined) return bytes;
    saved += bytes.length;
    if (saved > LARGEST_SAVED)
      throw new SpirvError("limit-exceeded", "a saved page holds at most 256 MiB of modules", offset);
    excerpts.ranges.push({ offset, bytes: base64(bytes) });
    return bytes;
  };
  const modules = chosenModules(await decode({ size: file.size, read }, { sidecar, partial }), flags.module);
  return {
    name: basename(path),
    file: flags.out === undefined ? { url: FILE_PATH } : excerpts,
    module: (timings ? profileOne(modules, timings, { skip }).module : modules[0])?.index,
    partial,
    sidecar: sidecar && base64(sidecar),
    timings: timings && base64(timings),
    skip,
  };
}

async function present(page: string, file: FileSource | null, flags: Flags, path?: string): Promise<Exit> {
  const json = flags.json !== undefined;
  if (flags.out !== undefined) {
    await writeAtomically([{ path: flags.out, chunks: [Buffer.from(page)] }], { madeFrom: flags.sidecar ?? path });
    if (!isStandardOutput(flags.out)) json ? printJson({ output: flags.out }) : print(`wrote ${flags.out}`);
    return Exit.Success;
  }
  const url = await serve(page, file, wholeNumber(flags, "port", 0, 65535) ?? 0);
  if (json) print(JSON.stringify({ url }));
  else print(`serving ${url} (Ctrl+C stops it)`);
  flush();
  // The file stays open for as long as it is served.
  return new Promise(() => {});
}

export async function view({ operands: [path], flags }: Arguments): Promise<Exit> {
  if (flags.out !== undefined) {
    expectApart([flags.out], [path, flags.sidecar, flags.timings]);
    expectNoSidecarAt(flags.out);
  }
  if (path === undefined) return present(pageWith(), null, flags);
  return withSource(path, flags.partial !== undefined, async (source) => {
    const file = await seekable(source, DEFAULT_LIMITS, { partial: flags.partial !== undefined });
    return present(pageWith(await prepare(path, file, flags)), file, flags, path);
  });
}
