import { join } from "node:path";
import { isShaderText, safeName, shaderFileName } from "../jobs/text/entry-names.js";
import { chosenModules, type ModuleChoice } from "../model/choose-module.js";
import type { Model } from "../model/model.js";
import { moduleTable, vgfsOf } from "../model/segments.js";
import { makeFolder, writeAtomically } from "./atomic-write.js";
import { chunksOf, type WriteFileOptions, withFile } from "./rewrite.js";
import { expectApart } from "./same-file.js";
import { neededOutputs } from "./unedited.js";

/** A file that `extractFile` wrote. */
export interface Extracted {
  /** The index of its SPIR-V module; null for GLSL, HLSL or a VGF. */
  module: number | null;
  /** Where it was written. */
  path: string;
}

interface Part {
  module: number | null;
  name: string;
  offset: number;
  byteLength: number;
}

function moduleParts(model: Model, choice?: ModuleChoice): Part[] {
  const texts = choice === undefined ? moduleTable(model).filter(isShaderText) : [];
  return [
    ...chosenModules(model, choice).map(({ index, name, offset, byteLength }) => ({
      module: index,
      name: `${index}-${safeName(name, "module")}.spv`,
      offset,
      byteLength,
    })),
    ...texts.map((entry) => ({ ...entry, name: shaderFileName(entry), offset: entry.offset ?? 0 })),
  ];
}

function vgfParts(model: Model, choice?: ModuleChoice): Part[] {
  const chosen = choice === undefined ? undefined : chosenModules(model, choice);
  return vgfsOf(model)
    .map(({ offset, byteLength, delegates: [use] }, number) => ({
      module: null,
      name: `${number}-${use ? `${safeName(use.method, "method")}-${use.delegate}` : "model"}.vgf`,
      offset,
      byteLength,
    }))
    .filter(
      ({ offset, byteLength }) =>
        chosen?.some((module) => module.offset >= offset && module.offset < offset + byteLength) ?? true,
    );
}

/** Writes each module to `folder`, as `INDEX-NAME.spv` or, for shader source, `table-INDEX-NAME.glsl` or `.hlsl`. */
export function extractFile(
  input: string,
  folder: string,
  options: WriteFileOptions & {
    /** Write each VGF instead, as `NUMBER-METHOD-DELEGATE.vgf`. */
    vgf?: boolean;
    /** Replace files that differ. Without it, one such file stops all from being written. */
    force?: boolean;
  } = {},
): Promise<Extracted[]> {
  return withFile(input, folder, options, async (file) => {
    const parts = (options.vgf ? vgfParts : moduleParts)(file.model, options.module);
    const outputs = parts.map(({ module, name, offset, byteLength }) => ({
      module,
      path: join(folder, name),
      chunks: { [Symbol.iterator]: () => chunksOf(file, [{ start: offset, end: offset + byteLength }]) },
      replaceLink: true,
    }));
    expectApart(
      outputs.map(({ path }) => path),
      [input],
    );
    const needed = neededOutputs(outputs, options.force, "what would be extracted");
    makeFolder(folder);
    await writeAtomically(needed, { madeFrom: input, signal: options.signal });
    return outputs.map(({ module, path }) => ({ module, path }));
  });
}
