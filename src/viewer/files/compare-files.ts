// The comparisons of dropped files, which the worker makes.

import { SpirvError } from "../../core/base/errors.js";
import { inMemory } from "../../core/io/in-memory.js";
import { openNpz } from "../../core/io/npz.js";
import { compareOpenModels } from "../../jobs/compare/compare-models.js";
import { openRun } from "../../jobs/compare/open-run.js";
import { type ProbeRun, type Reference, referenceOfArchive, referenceOfRun } from "../../jobs/compare/tensors.js";
import { MANIFEST, parseManifest } from "../../jobs/probe/model/manifest.js";
import { modelHash } from "../../jobs/probe/model/model-hash.js";
import { type Results, runErrors } from "../../jobs/view/results.js";
import type { OpenFile } from "../../jobs/write/pieces.js";
import { decode } from "../../model/decode/decode.js";
import type { InputFile } from "./input-file.js";
import { GIVE_BY_DROPPING } from "./input-file.js";
import { debugInfoOf, type Side, withWeights } from "./worker-sources.js";

declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}

const bytesIn = (blob: Blob): Uint8Array => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));

function runOf({ name, data, members }: InputFile): ProbeRun {
  return openRun({
    name,
    manifest: parseManifest(bytesIn(data as Blob), MANIFEST),
    has: (file) => !!members?.has(file),
    read: (file) => bytesIn(members?.get(file) as Blob),
  });
}

async function referenceOf(file: InputFile): Promise<Reference> {
  if (file.role === "run") return referenceOfRun(runOf(file));
  const blob = file.data as Blob;
  const read = (offset: number, length: number): Uint8Array => bytesIn(blob.slice(offset, offset + length));
  return referenceOfArchive(await openNpz({ size: blob.size, read }, file.name), file.name);
}

async function openWhole(side: Side): Promise<OpenFile> {
  const bytes = await withWeights(side.file);
  const model = await decode(bytes, { ...(await debugInfoOf(side)), keepConstants: true, locateWeights: true });
  return { ...inMemory(bytes), model };
}

/** A browser will not read a dropped file once it has been written again. */
function expectUnchanged({ name, data, members }: InputFile): void {
  try {
    for (const each of [data, ...(members?.values() ?? [])]) if (each instanceof Blob) bytesIn(each.slice(0, 1));
  } catch {
    throw new SpirvError("source-changed", `${name} has changed on disk since it was dropped: drop it again`);
  }
}

/** A run with its reference, or a model with an earlier one. */
export async function compareFiles(subject: Side, other: Side): Promise<Results> {
  const [{ file }, against] = [subject, other.file.name];
  for (const side of [subject, other]) expectUnchanged(side.file);
  if (file.role === "run") return runErrors(runOf(file), await referenceOf(other.file), against);
  const files = [await openWhole(other), await openWhole(subject)];
  const changes = compareOpenModels(files, [against, file.name], { give: GIVE_BY_DROPPING });
  return { kind: "changes", ...changes, against, model: modelHash(files[1]) };
}

export const hashOfModel = async (file: InputFile): Promise<string> => modelHash(inMemory(await withWeights(file)));
