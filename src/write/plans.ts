// Each writing job, as a plan of the output file. The byte and file APIs carry the plans out.

import { bytesOf } from "../base/bytes.js";
import { SpirvError } from "../base/errors.js";
import { Op } from "../grammar/op.generated.js";
import type { SpirvModule } from "../index.js";
import { chooseModule, chosenModules, type ModuleChoice } from "../reports/choose-module.js";
import { hashOf } from "../symbols/hash.js";
import { type SidecarEntry, serializeSidecar } from "../symbols/sidecar.js";
import { annotateModule } from "./annotate.js";
import { Editor } from "./editor.js";
import { embedInModule, type SourceReader } from "./embed.js";
import type { Names } from "./names.js";
import type { OpenFile, Piece } from "./pieces.js";
import { sweep } from "./sweep.js";
import { addUnitsToModule, type NewUnit } from "./units.js";
import { rebuildVgf } from "./vgf-writer.js";

/** Options for the writing functions. */
export interface WriteOptions {
  /** A module's index or name. Needed where a file has several. */
  module?: ModuleChoice;
}

type Edits = Map<number, Uint8Array>;

/** Each module stays where it is: its length word shrinks, and the bytes that it frees are zeroed. */
function shrinkInPlace(file: OpenFile, edits: Edits): Piece[] {
  const pieces: Piece[] = [];
  let copied = 0;
  for (const module of file.model.modules.toSorted((a, b) => a.offset - b.offset)) {
    const bytes = edits.get(module.index);
    if (!bytes || module.offset < copied) continue;
    if (bytes.length > module.byteLength) {
      const reason =
        file.model.container === "pte"
          ? "a .pte cannot grow, since its tables hold the offsets of all that follows: export it again with debug info, or extract the module"
          : "this VGF's module table has fields that are damaged or that this release does not know, so it cannot be rewritten to grow";
      throw new SpirvError("cannot-write", reason, module.offset);
    }
    pieces.push({ start: copied, end: module.offset - 4 }, bytesOf(Uint32Array.of(bytes.length / 4)));
    pieces.push(bytes, new Uint8Array(module.byteLength - bytes.length));
    copied = module.offset + module.byteLength;
  }
  return [...pieces, { start: copied, end: file.size }];
}

function withModules(file: OpenFile, edits: Edits): Piece[] {
  if (edits.size === 0) return [{ start: 0, end: file.size }];
  if (file.model.container === "spv") return [...edits.values()];
  return (file.model.container === "vgf" && rebuildVgf(file, edits)) || shrinkInPlace(file, edits);
}

function editorFor(file: OpenFile, module: SpirvModule): Editor {
  return new Editor(module, file.read(module.offset, module.byteLength));
}

function editOne(file: OpenFile, { module }: WriteOptions, edit: (editor: Editor) => void): Piece[] {
  const editor = editorFor(file, chooseModule(file.model, module));
  edit(editor);
  return withModules(file, new Map([[editor.module.index, editor.build().bytes]]));
}

export function planAnnotate(file: OpenFile, names: Names, options: WriteOptions): Piece[] {
  return editOne(file, options, (editor) => annotateModule(editor, names));
}

export function planAddUnits(file: OpenFile, units: NewUnit[], options: WriteOptions): Piece[] {
  return editOne(file, options, (editor) => addUnitsToModule(editor, units));
}

export function planEmbed(
  file: OpenFile,
  read: SourceReader,
  options: WriteOptions,
): { pieces: Piece[]; embedded: string[] } {
  const edits: Edits = new Map();
  const embedded = chosenModules(file.model, options.module).flatMap((module) => {
    const editor = editorFor(file, module);
    const files = embedInModule(editor, read);
    if (files.length > 0) edits.set(module.index, editor.build().bytes);
    return files;
  });
  return { pieces: withModules(file, edits), embedded: [...new Set(embedded)] };
}

export function planStrip(
  file: OpenFile,
  options: WriteOptions,
): { pieces: Piece[]; sidecar: () => Uint8Array<ArrayBuffer>; removedBytes: number } {
  const chosen = new Set(chosenModules(file.model, options.module));
  const edits: Edits = new Map();
  const entries: (() => SidecarEntry)[] = [];
  let removedBytes = 0;
  for (const module of file.model.modules) {
    const editor = editorFor(file, module);
    const { code } = editor;
    if (chosen.has(module)) {
      // A string may be another set's, as a format for debug printf is, so the sweep decides.
      for (let row = 0; row < code.count; row++)
        if (code.opcode(row) !== Op.String && code.isDebug(row)) editor.removed[row] = 1;
      sweep(editor, code.rowsWith(Op.String, Op.ExtInstImport));
    }
    const { bytes, runs } = editor.build();
    if (runs.length > 0) edits.set(module.index, bytes);
    removedBytes += module.byteLength - bytes.length;
    entries.push(() => ({ index: module.index, hash: hashOf(bytes), runs }));
  }
  return {
    pieces: withModules(file, edits),
    sidecar: () => serializeSidecar(entries.map((entry) => entry())),
    removedBytes,
  };
}
