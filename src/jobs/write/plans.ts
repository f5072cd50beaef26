// Each writing job, as a plan of the output file. The byte and file APIs carry the plans out.

import { chooseModule, chosenModules, type ModuleChoice } from "../../model/choose-module.js";
import type { SpirvModule } from "../../model/module.js";
import { Editor } from "../edit/editor.js";
import { annotateModule } from "./annotate.js";
import { embedInModule, type SourceReader } from "./embed.js";
import type { Names } from "./names.js";
import type { OpenFile, Piece } from "./pieces.js";
import { type Edits, withModules } from "./replace.js";
import { addUnitsToModule, type NewUnit } from "./units.js";

/** Options for the writing functions. */
export interface WriteOptions {
  /** A module's index or name. Needed where a file has several. */
  module?: ModuleChoice;
  /** Told of what was left undone, such as a module that stays stripped. */
  onWarning?: (message: string) => void;
}

function editorFor(file: OpenFile, module: SpirvModule): Editor {
  return new Editor(module, file.read(module.offset, module.byteLength));
}

function editOne(file: OpenFile, { module }: WriteOptions, edit: (editor: Editor) => void): Piece[] {
  const editor = editorFor(file, chooseModule(file.model, module));
  edit(editor);
  return withModules(file, new Map([[editor.module.index, editor.build()]]));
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
    const files = embedInModule(editor, read, options.onWarning);
    if (files.length > 0) edits.set(module.index, editor.build());
    return files;
  });
  return { pieces: withModules(file, edits), embedded: [...new Set(embedded)] };
}
