import { parseQuery } from "../../find/query.js";
import type { SpirvModule } from "../../model/module.js";
import { functionText } from "../../text/describe.js";
import { CostTable } from "../cost/cost-table.js";
import { Costs } from "../cost/costs.js";
import type { Measure } from "../cost/measure.js";
import { exactRows, showing } from "../queries.js";
import { Details } from "../ui/details.js";
import { type Child, html } from "../ui/dom.js";
import { splitPanes } from "../ui/panes.js";
import type { View } from "../view.js";
import { Assembly } from "./assembly.js";
import { ListingPane } from "./listing-pane.js";
import { ShaderDetails } from "./shader-details.js";
import { inlinedAt, placeOfLine, SourceIndex, type SourceLine } from "./source-index.js";
import { SourcePane } from "./source-pane.js";

/** Source beside instructions. Picking either side lights up the other. */
export class ShaderView implements View {
  readonly element: HTMLElement;
  readonly ownMeasures = [];
  private readonly assembly: Assembly;
  private readonly index: SourceIndex;
  private readonly source: SourcePane;
  private readonly listing: ListingPane;
  private readonly describe: ShaderDetails;
  private readonly details = new Details();
  private readonly table: CostTable;
  private readonly work: number[];
  private isOpened = false;

  constructor(
    private readonly module: SpirvModule,
    givenText: (file: string) => string | null,
  ) {
    const assembly = new Assembly(module);
    const index = new SourceIndex(module, assembly.rows, givenText);
    const lineName = (row: number): string | null => {
      const line = index.lineOf.get(row);
      return line ? placeOfLine(line) : null;
    };
    this.assembly = assembly;
    this.index = index;
    this.work = assembly.rows.filter((row) => module.code.isExecutable(row));
    this.source = new SourcePane(index.pages, module.units[0]?.language ?? "");
    this.listing = new ListingPane(assembly, index);
    this.describe = new ShaderDetails(assembly, index);
    this.table = new CostTable({
      noun: "instruction",
      rows: this.work,
      placeOf: (row) => assembly.placeOf(row),
      groupings: [
        { noun: "Line", nameOf: lineName, isPath: true },
        { noun: "Function", nameOf: (row) => functionText(module.lookupRow(row, false)?.function ?? null) },
        { noun: "Opcode", nameOf: (row) => module.code.opName(row) },
      ],
    });
    const side = html("div", { class: "pane" }, this.details.element, this.table.element);
    this.element = splitPanes("shader", [this.source.element, this.listing.element, side], [36, 41, 23]);
  }

  search(text: string): string[] {
    const { rows, lines } = text === "" ? { rows: [], lines: [] } : this.find(text);
    this.listing.markFound(rows);
    this.source.markFound(lines);
    const all = new Set(
      rows.concat(lines.flatMap((line) => (line.own.length > 0 || rows.length > 0 ? line.own : inlinedAt(line)))),
    );
    this.table.filter(text === "" ? undefined : this.work.filter((row) => all.has(row)));
    return rows.map((row) => this.assembly.placeOf(row)).concat(lines.map(placeOfLine));
  }

  select(place = "", instead?: Child[]): void {
    if (!this.isOpened) this.openAtEntryPoint();
    const query = parseQuery(place);
    const line = query.kind === "line" ? this.index.lineAt(query) : undefined;
    const [row] = query.kind === "line" || query.kind === "name" ? [] : exactRows(this.module, place);
    this.table.select(line?.own[0] ?? row ?? -1);
    if (row !== undefined) this.selectInstruction(row);
    else {
      this.listing.select(-1, line);
      this.source.select(line);
      this.details.show(line ? this.describe.line(line) : (instead ?? this.describe.overview()));
    }
  }

  showCost(measures: Measure[], chosen: Measure | undefined): void {
    this.describe.costs = measures.map((measure) => new Costs(measure, this.work, measure === chosen));
    const costs = this.describe.costs.find(({ isChosen }) => isChosen);
    this.table.element.hidden = !costs;
    this.table.show(measures, costs);
    this.source.showCosts(costs);
    this.listing.showCosts(costs);
  }

  private selectInstruction(row: number): void {
    const { index } = this;
    const line = index.lineOf.get(row);
    if (!line) this.source.reveal(this.firstLineFrom(row));
    this.listing.select(row, line);
    this.source.select(
      undefined,
      line,
      this.module.lookupRow(row)?.callers.map((caller) => index.lineAt(caller)),
    );
    this.details.show(this.describe.instruction(row));
  }

  private openAtEntryPoint(): void {
    const { code } = this.module;
    const [entry] = this.assembly.instructions.entryPoints;
    const { start = 0 } = code.bodyAt(code.rowOf(entry?.id ?? 0)) ?? code.bodies[0] ?? {};
    this.isOpened = true;
    this.listing.scrollTo(start);
    this.source.reveal(this.firstLineFrom(start));
  }

  /** Where a function's own source goes on, for a row of it that has no line. */
  private firstLineFrom(start: number): SourceLine | undefined {
    const { module, index } = this;
    const end = module.code.bodyAt(start)?.end ?? 0;
    const first = this.work.find(
      (row) => row >= start && row < end && index.lineOf.has(row) && !module.scopeOf(row)?.inlinedAt,
    );
    return index.lineOf.get(first ?? start);
  }

  /** What `lookup` and `find` give, or a named id with its uses; and then whatever else shows the text. */
  private find(text: string): { rows: number[]; lines: SourceLine[] } {
    const { assembly, module } = this;
    const named = /^%\D/.test(text) ? module.code.rowOf(assembly.lines.idOf(text) ?? 0) : -1;
    const exact = named >= 0 ? [named, ...assembly.usesOf(named)] : exactRows(module, text);
    const query = parseQuery(text);
    const typed = query.kind === "line" ? this.index.linesAt(query) : [];
    // A line whose code was all inlined is shown itself, and not only the lines that the code came from.
    if (typed.length > 0 && typed.every(({ own }) => own.length === 0)) return { rows: [], lines: typed };
    const has = showing(
      text,
      exact.length > 0,
      (test) =>
        assembly.texts.some(test) || this.index.pages.some(({ lines }) => lines.some((line) => test(line.text))),
    );
    if (!has) return { rows: exact, lines: [] };

    const lines = this.index.pages.flatMap(({ file, lines }) => {
      const isFile = has(file);
      return lines.filter((line) => line.number !== null && (has(line.text) || (isFile && line.own.length > 0)));
    });
    const { texts } = assembly;
    return {
      rows: [...new Set(exact.concat(assembly.rows.filter((_, position) => has(texts[position]))))],
      lines: [...new Set(typed.concat(lines))],
    };
  }
}
