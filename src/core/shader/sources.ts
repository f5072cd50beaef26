import { concat, decodeUtf8 } from "../base/bytes.js";
import { addTo, cached, distinct } from "../base/collections.js";
import { sourceLanguageName } from "../grammar/names.js";
import { SourceWord } from "../grammar/sets.js";
import { Debug, Tag } from "../grammar/tags.js";
import { endsWithPath, pathKey, pathParts } from "../sources/paths.js";
import { LineWord } from "./lines.js";
import type { Records } from "./records.js";

/** A compilation unit. */
export interface Unit {
  /** The DebugCompilationUnit; null where there is only an OpSource. */
  id: number | null;
  /** Its main file. */
  file: string | null;
  /** The grammar's SourceLanguage name. */
  language: string | null;
  /** From OpSource: 450 for GLSL 4.50. */
  languageVersion: number | null;
  /** The versions of the debug format and of DWARF that the producer follows. */
  version: number | null;
  /** The version of DWARF. */
  dwarfVersion: number | null;
}

/** A file that debug info names. */
export interface SourceFile {
  /** As the producer spelled it. */
  file: string;
  /** Null if it is not embedded. */
  text: string | null;
  /** What the LLVM translator stores in place of text, such as "MD5:02a5…". */
  checksum: string | null;
  /** The files that its `#include` lines name, as the module spells them where it lists them. */
  includes: string[];
}

/** From 200 on, in the LLVM translator's spirv_internal.hpp. */
const TRANSLATOR_LANGUAGES =
  "Python Julia Rust D Fortran77 Fortran90 Fortran95 Fortran2003 Fortran2008 Fortran2018 C C99 C11 C17 C++ C++03 C++11 C++14 C++17 C++20";
const CHECKSUM = /^\/\/__CSK_(\w+:[0-9a-f]+)$/i;
const CHECKSUM_KINDS = ["MD5", "SHA1", "SHA256"];
/** An instruction of more words holds no checksum. */
const LONGEST_CHECKSUM = 256;
const SOURCE_TAGS = [Tag.Source, Tag.SourceContinued, Debug.Source, Debug.SourceContinued];
const MENTIONING_TAGS = [Tag.Source, Tag.Line, Debug.Source, Debug.Line, Debug.CompilationUnit];

/** Compilation units, and source files with their text. A text is decoded when it is first asked for. */
export class Sources {
  /** The OpSource and DebugSource rows of each file that has any. */
  private readonly declared = new Map<string, number[]>();
  private mentioned?: Map<string, number[]>;
  /** By the row of the source that they continue. */
  private readonly continuations = new Map<number, number[]>();
  private readonly texts = new Map<string, string | null>();
  private readonly joined = new Map<string, string>();
  /** Continuations can reuse one long string, so text is capped at a multiple of the module's size. */
  private textBudget: number;

  constructor(private readonly records: Records) {
    const { code } = records;
    this.textBudget = 64 * ((code.data.offsets.at(-1) ?? 0) + 65536);
    let [lastOpSource, lastDebugSource] = [-1, -1];
    for (const row of this.rowsOf(SOURCE_TAGS)) {
      const tag = code.tags[row];
      if (tag === Tag.Source) lastOpSource = row;
      else if (tag === Debug.Source) lastDebugSource = row;
      // spirv-opt can put other records in between, but only the last source can be meant.
      else addTo(this.continuations, tag === Tag.SourceContinued ? lastOpSource : lastDebugSource, row);
      const file = this.fileNamedBy(row);
      if (file !== null) addTo(this.declared, file, row);
    }
  }

  /** For each file, in order of first mention: the OpSource and DebugSource rows that declare it. */
  get declarations(): Map<string, number[]> {
    if (this.mentioned) return this.mentioned;
    this.mentioned = new Map();
    for (const row of this.rowsOf(MENTIONING_TAGS, (each) => this.fileNamedBy(each) !== null)) {
      const file = this.fileNamedBy(row) as string;
      if (!this.mentioned.has(file)) this.mentioned.set(file, this.declared.get(file) ?? []);
    }
    return this.mentioned;
  }

  /** The one file whose path ends as `file` does. Any other name is left as it is, since `#line` may have made it up. */
  recordedName(file: string): string {
    if (this.declared.has(file) || this.declarations.has(file)) return file;
    const fits = [...this.declarations.keys()].filter((name) => endsWithPath(pathKey(name), pathKey(file)));
    if (distinct(fits.map(pathKey)).length !== 1) return file;
    return fits.find((name) => this.hasText(name)) ?? fits[0];
  }

  private rowsOf(tags: number[], keeps?: (row: number) => boolean): number[] {
    const { code } = this.records;
    const mentionsFiles = code.has(Tag.Source) || code.has(Tag.Line) || code.importsSet("shader");
    return mentionsFiles ? code.spans.rows((tag) => tags.includes(tag), keeps) : [];
  }

  /** The file that a row names itself, and not through a DebugSource. */
  private fileNamedBy(row: number): string | null {
    const { records } = this;
    const { code, strings } = records;
    const tag = code.tags[row];
    if (tag === Debug.Line) return strings.byId(code.word(row, LineWord.Source));
    if (tag === Tag.Line) return strings.byId(code.word(row, 1));
    if (tag === Tag.Source) return strings.byId(code.word(row, SourceWord.File));
    if (tag === Debug.Source) return records.fileName(row);
    return tag === Debug.CompilationUnit ? records.text(row, "Source") : null;
  }

  /** The embedded text; null if there is none. */
  text(file: string): string | null {
    const text = this.storedText(file);
    return text !== null && text.length < 256 && CHECKSUM.test(text) ? null : text;
  }

  /** Whether a file, or with none named any file, has text that is not empty. A long text is not read. */
  hasText(file?: string): boolean {
    if (file === undefined) return [...this.declared.keys()].some((each) => this.hasText(each));
    const declaration = this.textDeclaration(file);
    if (declaration < 0) return false;
    const { code } = this.records;
    const [[row, word]] = this.pieces(declaration);
    return (code.length(row) > LONGEST_CHECKSUM && (code.word(row, word) & 0xff) !== 0) || !!this.text(file);
  }

  list(): SourceFile[] {
    const byPath = new Map([...this.declarations.keys()].map((file) => [pathKey(file), file]));
    const includesByText = new Map<string, string[]>();
    return Array.from(this.declarations, ([file, rows]) => {
      const text = this.text(file);
      const folder = pathParts(file).slice(0, -1).join("/");
      const written = cached(includesByText, text ?? "", (key) =>
        distinct(Array.from(key.matchAll(/^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]/gm), (match) => match[1])),
      );
      const includes = written.map(
        (name) => byPath.get(pathKey(`${folder}/${name}`)) ?? byPath.get(pathKey(name)) ?? name,
      );
      return { file, text, checksum: this.checksum(file, rows), includes };
    });
  }

  units(): Unit[] {
    const { records } = this;
    const { code } = records;
    const core = code.rowsTagged(Tag.Source).map((row): Unit => {
      const language = sourceLanguageName(code.word(row, SourceWord.Language));
      const file = records.strings.byId(code.word(row, SourceWord.File));
      return {
        id: null,
        file,
        language,
        languageVersion: code.word(row, SourceWord.Version),
        version: null,
        dwarfVersion: null,
      };
    });
    const rows = code.rowsTagged(Debug.CompilationUnit);
    // After the main file, an OpSource of the same language is an include.
    if (rows.length === 0) return core.filter((unit, at) => unit.language !== core[at - 1]?.language);
    const versions = new Map(core.map((unit) => [unit.language, unit.languageVersion]));
    return rows.map((row) => {
      const stated = records.number(row, "Language");
      const language =
        stated === null
          ? (core[0]?.language ?? null)
          : (sourceLanguageName(stated) ?? TRANSLATOR_LANGUAGES.split(" ")[stated - 200] ?? null);
      return {
        id: code.ids[row],
        file: records.fileOf(row),
        language,
        languageVersion: versions.get(language) ?? null,
        version: records.number(row, "Version"),
        dwarfVersion: records.number(row, "DWARF Version"),
      };
    });
  }

  /** The strings that make up one declaration's text, as rows and first words; none if it has no text. */
  pieces(declaration: number): [row: number, word: number][] {
    const { records } = this;
    const { code } = records;
    const pieces: [number, number][] = [];
    const continuations = this.continuations.get(declaration) ?? [];
    if (code.tags[declaration] === Tag.Source) {
      if (code.length(declaration) > SourceWord.Text) pieces.push([declaration, SourceWord.Text]);
      for (const row of continuations) pieces.push([row, 1]);
      return pieces;
    }
    for (const row of [declaration, ...continuations]) {
      const string = records.target(row, "Text");
      if (code.tag(string) !== Tag.String) break;
      pieces.push([string, 2]);
    }
    return pieces;
  }

  /** The first declaration of a file that has text; -1 if none has. */
  textDeclaration(file: string): number {
    return this.declared.get(file)?.find((row) => this.pieces(row).length > 0) ?? -1;
  }

  private storedText(file: string): string | null {
    return cached(this.texts, file, () => {
      const declaration = this.textDeclaration(file);
      return declaration < 0 ? null : this.join(this.pieces(declaration));
    });
  }

  /** Text is cut by bytes, even inside a character, so it is joined before it is decoded. */
  private join(pieces: [number, number][]): string | null {
    const key = pieces.join();
    const known = this.joined.get(key);
    if (known !== undefined) return known;
    const { code } = this.records;
    const size = pieces.reduce((total, [row]) => total + 4 * code.length(row), 0);
    if (size > Math.min(this.textBudget, 2 ** 28)) return null;
    this.textBudget -= size;
    return cached(this.joined, key, () => decodeUtf8(concat(pieces.map(([row, word]) => code.stringBytes(row, word)))));
  }

  private checksum(file: string, declarations: number[]): string | null {
    const row = declarations.at(-1) ?? -1;
    const value = this.records.text(row, "Checksum");
    if (value) return `${CHECKSUM_KINDS[this.records.number(row, "Checksum Kind") ?? -1] ?? "unknown"}:${value}`;
    return CHECKSUM.exec(this.storedText(file)?.slice(0, 256) ?? "")?.[1] ?? null;
  }
}
