import type { Frame, SpirvModule } from "../index.js";
import { SourceLines, splitLines } from "../reports/index.js";

/** One row of the source pane. */
export interface SourceRow {
  page: SourcePage;
  position: number;
  /** The line of the text, or the recorded line where there is no text. */
  number: number;
  text: string | null;
  /** Its instructions, as positions in the listing. */
  instructions: number[];
}

export interface SourcePage {
  file: string;
  rows: SourceRow[];
}

/** Ties the rows of the source pane to the positions of the listing, both ways. */
export class SourceIndex {
  readonly pages: SourcePage[];
  /** By position in the listing. */
  readonly rowOf: (SourceRow | undefined)[];
  private readonly byFile = new Map<string, SourcePage>();
  private readonly lines: SourceLines;
  /** The rows of lines that have no text, by file and line. */
  private readonly textless = new Map<string, SourceRow>();

  constructor(module: SpirvModule, offsets: number[]) {
    const texts = new Map(module.sources.map(({ file, text }) => [file, text]));
    this.lines = new SourceLines(
      () => texts.keys(),
      (file) => texts.get(file) ?? null,
    );
    for (const [file, text] of texts) {
      const page: SourcePage = { file, rows: [] };
      if (text)
        page.rows = splitLines(text).map((line, position) => ({
          page,
          position,
          number: position + 1,
          text: line,
          instructions: [],
        }));
      this.byFile.set(file, page);
    }
    const byOffset = new Map(module.locations.map((location) => [location.offset, location]));
    this.rowOf = offsets.map((offset, position) => {
      const { file = null, line = null } = byOffset.get(offset) ?? {};
      const row =
        file === null || line === null ? undefined : (this.rowAt({ file, line }) ?? this.addTextless(file, line));
      row?.instructions.push(position);
      return row;
    });
    this.pages = [...this.byFile.values()].filter(({ rows }) => rows.length > 0);
    for (const { rows } of this.pages)
      for (const [position, row] of rows.sort((a, b) => a.number - b.number).entries()) row.position = position;
  }

  rowAt({ file, line }: Pick<Frame, "file" | "line">): SourceRow | undefined {
    const place = file === null ? null : this.lines.locate(file, line);
    return place ? this.byFile.get(place.file)?.rows[place.line - 1] : this.textless.get(`${line} ${file}`);
  }

  private addTextless(file: string, line: number): SourceRow {
    // A page of their own, so that the rows of real text keep their places.
    const key = typeof this.byFile.get(file)?.rows[0]?.text === "string" ? `${file} (beyond its text)` : file;
    const page = this.byFile.get(key) ?? { file: key, rows: [] };
    const row: SourceRow = { page, position: 0, number: line, text: null, instructions: [] };
    this.byFile.set(key, page);
    page.rows.push(row);
    this.textless.set(`${line} ${file}`, row);
    return row;
  }
}
