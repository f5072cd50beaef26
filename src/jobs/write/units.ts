import { SHADER_SET, setNamed } from "../../core/grammar/sets.js";
import type { Editor } from "../edit/editor.js";
import { languageNumber, ShaderRecord, textPieces } from "./source-text.js";

/** A source file to add. */
export interface NewSource {
  /** Its name. */
  file: string;
  /** Its text, if that is to be embedded. */
  text?: string | Uint8Array | null;
}

/** A compilation unit to add. */
export interface NewUnit extends NewSource {
  /** The grammar's SourceLanguage name, such as "GLSL", "HLSL" or "OpenCL_C". */
  language: string;
  /** Of the debug format; 100 by default. */
  version?: number;
  /** 5 by default. */
  dwarfVersion?: number;
  /** Further files, each of which gets a DebugSource. */
  includes?: NewSource[];
}

/** Adds DebugSource and DebugCompilationUnit after the types and constants, as LLVM's back end does. */
export function addUnitsToModule(editor: Editor, units: NewUnit[]): void {
  if (units.length === 0) return;
  const set = editor.importSet("NonSemantic.Shader.DebugInfo.100", (name) => setNamed(name) === SHADER_SET);
  const record = (number: ShaderRecord, operands: number[]): number =>
    editor.add("OpExtInst", editor.type("OpTypeVoid"), set, number, ...operands);
  const addSource = ({ file, text }: NewSource): number => {
    const [first, ...rest] =
      text === undefined || text === null ? [] : textPieces(text, file).map((piece) => editor.add("OpString", piece));
    const name = editor.declare("OpString", file);
    const id = record(ShaderRecord.Source, first ? [name, first] : [name]);
    for (const piece of rest) record(ShaderRecord.SourceContinued, [piece]);
    return id;
  };
  for (const unit of units) {
    const numbers = [unit.version ?? 100, unit.dwarfVersion ?? 5, languageNumber(unit.language)];
    const [version, dwarfVersion, language] = numbers.map((value) => editor.uint(value));
    record(ShaderRecord.CompilationUnit, [version, dwarfVersion, addSource(unit), language]);
    for (const include of unit.includes ?? []) addSource(include);
  }
}
