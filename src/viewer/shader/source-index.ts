import { addTo, cached } from "../../core/base/collections.js";
import type { Location } from "../../core/lookup/location.js";
import { renumber } from "../../core/sources/line-directives.js";
import { endsWithPath, pathKey, sharedEnd } from "../../core/sources/paths.js";
import { asCounted, fileAsCounted, SourceLines, splitLines } from "../../core/sources/source-lines.js";
import type { SpirvModule } from "../../model/module.js";

export interface SourceLine {
  page: SourcePage;
  position: number;
  /** As the module records it, which after `#line` is not its place in the text. Null where it has no sure number. */
  number: number | null;
  text: string | null;
  /** The module's rows that it compiled to. */
  own: number[];
  /** The rows of each inlined call that it makes, and of the calls within those. */
  calls: number[][];
}

/** A file as the module names it. `#line` can take its lines from another file's text. */
export interface SourcePage {
  file: string;
  lines: SourceLine[];
  byNumber: Map<number, SourceLine>;
}

type Numbered = { file: string; line: number };

const DEEPEST_CALLER = 256;
/** What `glslang -g` puts before the user's text. */
const PREAMBLE = /^(\/\/ OpModuleProcessed .*\r?\n)+#line 1\r?\n/;

/** Ties the lines of the sources to the rows of the module, both ways. */
export class SourceIndex {
  readonly pages: SourcePage[];
  readonly lineOf = new Map<number, SourceLine>();
  private readonly byKey = new Map<string, SourcePage>();
  private readonly byFile = new Map<string, SourcePage>();
  private readonly texts: SourceLines;

  constructor(module: SpirvModule, rows: number[], givenText: (file: string) => string | null) {
    const { generator } = module;
    const texts = new Map(
      module.sources.map(({ file, text }) => [
        file,
        text ? asCounted(text, generator) : fileAsCounted(givenText(file) ?? "", generator),
      ]),
    );
    this.texts = new SourceLines(
      () => texts.keys(),
      (file) => texts.get(file) ?? null,
    );
    for (const file of texts.keys()) this.page(file);

    const recorded = new Map<SourcePage, Map<number, number[]>>();
    const copies = new Map<number, number[]>();
    for (const row of rows) {
      const { file, line } = module.lookupRow(row, false) as Location;
      if (file !== null && line !== null)
        addTo(
          cached(recorded, this.page(file), () => new Map()),
          line,
          row,
        );
      const copy = module.code.isExecutable(row) && module.scopeOf(row)?.inlinedAt;
      if (copy) addTo(copies, copy, row);
    }
    const hasCode = ({ file, line }: Numbered): boolean => !!recorded.get(this.page(file))?.has(line);
    for (const [file, text] of texts) if (text && !this.page(file).byNumber.size) this.addText(file, text, hasCode);

    for (const [page, lines] of recorded) {
      for (const [number, own] of lines) {
        const line = this.needLine(page, number);
        // As in `find`, a line that is only inferred counts where the module states none, and never for a label.
        const stated = own.filter((row) => module.resolver.hasStatedLine(row));
        line.own = stated.length > 0 ? stated : own.filter((row) => module.code.opName(row) !== "OpLabel");
        for (const row of own) this.lineOf.set(row, line);
      }
    }
    for (const copy of copies.values())
      for (const { file, line } of module.lookupRow(copy[0])?.callers.slice(0, DEEPEST_CALLER) ?? [])
        if (file !== null && line > 0) this.needLine(this.page(file), line).calls.push(copy);

    this.pages = [...this.byKey.values()].filter(({ lines }) => lines.length > 0);
    for (const { lines } of this.pages) {
      // Lines that have no text come last, in order.
      lines.sort((a, b) => (a.text === null ? (a.number ?? 0) : 0) - (b.text === null ? (b.number ?? 0) : 0));
      for (const [position, line] of lines.entries()) line.position = position;
    }
  }

  lineAt({ file, line }: Pick<Location, "file" | "line">): SourceLine | undefined {
    return this.byKey.get(pathKey(file ?? ""))?.byNumber.get(line ?? 0);
  }

  /** The page of a file that another build named, perhaps in another folder. */
  pageLike(file: string): SourcePage | undefined {
    const [best, second] = this.pages.toSorted((a, b) => sharedEnd(b.file, file) - sharedEnd(a.file, file));
    return best && sharedEnd(best.file, file) > (second ? sharedEnd(second.file, file) : 0) ? best : undefined;
  }

  /** As a user types one: the file is matched by its trailing parts. */
  linesAt({ file, line }: Numbered): SourceLine[] {
    return this.pages.flatMap(
      (page) => (endsWithPath(pathKey(page.file), pathKey(file)) && page.byNumber.get(line)) || [],
    );
  }

  private page(file: string): SourcePage {
    return cached(this.byFile, file, () =>
      cached(this.byKey, pathKey(file), () => ({ file, lines: [], byNumber: new Map() })),
    );
  }

  private add(page: SourcePage, number: number | null, text: string | null): SourceLine {
    const line = { page, position: 0, number, text, own: [], calls: [] };
    page.lines.push(line);
    if (number !== null) page.byNumber.set(number, line);
    return line;
  }

  private needLine(page: SourcePage, number: number): SourceLine {
    return page.byNumber.get(number) ?? this.add(page, number, null);
  }

  private addText(host: string, text: string, hasCode: (place: Numbered) => boolean): void {
    const lines = splitLines(text);
    const renumbering = renumber(lines);
    // By position in the text: what `lookup` would quote that line for.
    const numbers = new Map<number, Numbered[]>();
    for (const [key, positions] of renumbering ?? []) {
      const file = key === null ? host : (this.byKey.get(key)?.file ?? key);
      for (const [line, position] of positions) {
        const quoted = this.texts.locate(file, line);
        if (quoted?.file === host && quoted.line === position + 1) addTo(numbers, position, { file, line });
      }
    }
    let page = this.page(host);
    for (let position = PREAMBLE.exec(text)?.[0].match(/\n/g)?.length ?? 0; position < lines.length; position++) {
      const possible = renumbering ? (numbers.get(position) ?? []) : [{ file: host, line: position + 1 }];
      const place = possible.length === 1 ? possible[0] : possible.find(hasCode);
      if (place) page = this.page(place.file);
      this.add(page, place?.line ?? null, lines[position]);
    }
  }
}

/** The rows that were inlined at a line, in module order. */
export function inlinedAt({ calls, own }: SourceLine): number[] {
  const mine = new Set(own);
  return [...new Set(calls.flat())].filter((row) => !mine.has(row)).sort((a, b) => a - b);
}

export function placeOfLine({ page, number }: SourceLine): string {
  return `${page.file}:${number}`;
}
