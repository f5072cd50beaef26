// The comparisons of dropped files, which the worker makes.
import { SpirvError } from "../../core/base/errors.js";
import { openNpz } from "../../core/io/npz.js";
import { compareOpenModels } from "../../jobs/compare/compare-models.js";
import { openRun } from "../../jobs/compare/open-run.js";
import { type ProbeRun, type Reference, referenceOfArchive, referenceOfRun } from "../../jobs/compare/tensors.js";
import { MANIFEST, parseManifest } from "../../jobs/probe/model/manifest.js";
import { modelHash } from "../../jobs/probe/model/model-hash.js";
import { type OpenFile, openBytes } from "../../jobs/write/pieces.js";
import type { InputFile } from "../files/input-file.js";
import { type Results, runErrors } from "./results.js";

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

async function withWeights({ name, data }: InputFile): Promise<OpenFile> {
  if ("ranges" in data)
    throw new SpirvError("no-match", `this page holds ${name} without its weights, so drop that file to compare it`);
  const bytes = await ("url" in data ? await fetch(data.url) : data).arrayBuffer();
  return openBytes(bytes, { keepConstants: true, locateWeights: true });
}

/** A run with its reference, or a model with an earlier one. */
export async function compareFiles(file: InputFile, against: InputFile): Promise<Results> {
  if (file.role === "run") return runErrors(runOf(file), await referenceOf(against), against.name);
  const files = [await withWeights(against), await withWeights(file)];
  return { kind: "changes", ...compareOpenModels(files, [against.name, file.name]), against: against.name };
}

export const hashOfModel = async (file: InputFile): Promise<string> => modelHash(await withWeights(file));
