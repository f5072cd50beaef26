// Each writing job, as a plan of the output file. The byte and file APIs carry the plans out.

import { bytesOf } from "../base/bytes.js";
import { SpirvError } from "../base/errors.js";
import { sameBytes } from "../base/same-bytes.js";
import type { SpirvModule } from "../index.js";
import { chooseModule, chosenModules, type ModuleChoice } from "../reports/choose-module.js";
import { hashOf } from "../symbols/hash.js";
import type { SidecarEntry } from "../symbols/sidecar.js";
import { annotateModule } from "./annotate.js";
import { Editor } from "./editor.js";
import { embedInModule, type SourceReader } from "./embed.js";
import type { Names } from "./names.js";
import type { OpenFile, Piece } from "./pieces.js";
import { stripModule } from "./strip.js";
import { addUnitsToModule, type NewUnit } from "./units.js";
import { expectKnownVgfs } from "./vgf-version.js";
import { rebuildVgf } from "./vgf-writer.js";

/** Options for the writing functions. */
export interface WriteOptions {
  /** A module's index or name. Needed where a file has several. */
  module?: ModuleChoice;
}

type Edits = Map<number, Uint8Array>;

/** Each module stays where it is, and the bytes that it frees are zeroed. One that `growsBack` may take those again. */
function editInPlace(file: OpenFile, edits: Edits, growsBack: boolean): Piece[] {
  const pieces: Piece[] = [];
  let copied = 0;
  for (const module of file.model.modules.toSorted((a, b) => a.offset - b.offset)) {
    const bytes = edits.get(module.index);
    if (!bytes || module.offset < copied) continue;
    const end = module.offset + module.byteLength;
    const growth = Math.max(bytes.length - module.byteLength, 0);
    const hasRoom = (): boolean => end + growth <= file.size && file.read(end, growth).every((byte) => byte === 0);
    if (growth > 0 && !(growsBack && hasRoom())) {
      const reason =
        file.model.container === "pte"
          ? "a .pte cannot grow, since its tables hold the offsets of all that follows: export it again with debug info, or extract the module"
          : "this VGF's module table has fields that are damaged or that this release does not know, so it cannot be rewritten to grow";
      throw new SpirvError("cannot-write", reason, module.offset);
    }
    pieces.push({ start: copied, end: module.offset - 4 }, bytesOf(Uint32Array.of(bytes.length / 4)));
    pieces.push(bytes, new Uint8Array(module.byteLength + growth - bytes.length));
    copied = end + growth;
  }
  return [...pieces, { start: copied, end: file.size }];
}

function withModules(file: OpenFile, edits: Edits, growsBack = false): Piece[] {
  expectKnownVgfs(file);
  if (edits.size === 0) return [{ start: 0, end: file.size }];
  if (file.model.container === "spv") return [...edits.values()];
  return (file.model.container === "vgf" && rebuildVgf(file, edits)) || editInPlace(file, edits, growsBack);
}

function editorFor(file: OpenFile, module: SpirvModule): Editor {
  return new Editor(module, file.read(module.offset, module.byteLength));
}

function editOne(file: OpenFile, { module }: WriteOptions, edit: (editor: Editor) => void): Piece[] {
  const editor = editorFor(file, chooseModule(file.model, module));
  edit(editor);
  return withModules(file, new Map([[editor.module.index, editor.build().bytes]]));
}

/** `originals` are by module index. */
export function planRestore(file: OpenFile, originals: Edits): Piece[] {
  return withModules(file, originals, true);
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

export interface StripPlan {
  pieces: Piece[];
  removedBytes: number;
  /** Each module's bytes, by index. */
  modules: Uint8Array[];
  /** The sidecar's entries, hashed only if they are wanted. */
  entries(): SidecarEntry[];
  /** Those of the earlier entries that belong to the file, and so are part of the new ones. */
  carried: Set<SidecarEntry>;
}

/** The entry that was written when a module was stripped to these bytes. */
export function earlierEntry(earlier: SidecarEntry[], index: number, bytes: Uint8Array): SidecarEntry | undefined {
  if (earlier.length === 0) return undefined;
  const hash = hashOf(bytes);
  const fits = (entry?: SidecarEntry): boolean => !!entry && sameBytes(entry.hash, hash);
  if (fits(earlier[index])) return earlier[index];
  const matches = earlier.filter(fits);
  return matches.length === 1 ? matches[0] : undefined;
}

/** `earlier` is a sidecar that may hold what was stripped from this file before. */
export function planStrip(file: OpenFile, options: WriteOptions, earlier: SidecarEntry[] = []): StripPlan {
  const chosen = new Set(chosenModules(file.model, options.module));
  const edits: Edits = new Map();
  const entries: (() => SidecarEntry)[] = [];
  const carried = new Set<SidecarEntry>();
  const modules: Uint8Array[] = [];
  let removedBytes = 0;
  for (const module of file.model.modules) {
    const stored = file.read(module.offset, module.byteLength);
    const editor = new Editor(module, stored);
    if (chosen.has(module)) stripModule(editor);
    const entry = earlierEntry(earlier, module.index, stored);
    if (entry) carried.add(entry);
    const { bytes, runs } = editor.build(entry?.runs.words);
    if (editor.removed.includes(1)) edits.set(module.index, bytes);
    removedBytes += module.byteLength - bytes.length;
    modules.push(bytes);
    entries.push(() => ({ index: module.index, hash: hashOf(bytes), runs }));
  }
  return {
    pieces: withModules(file, edits),
    removedBytes,
    modules,
    entries: () => entries.map((entry) => entry()),
    carried,
  };
}
