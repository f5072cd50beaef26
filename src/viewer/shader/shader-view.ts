import { Operators } from "../../jobs/profile/operators.js";
import { parseQuery } from "../../model/find/query.js";
import type { SpirvModule } from "../../model/module.js";
import { groupingBy } from "../cost/cost-rows.js";
import { CostTable } from "../cost/cost-table.js";
import { costsOf } from "../cost/costs.js";
import { exactRows, showing } from "../queries.js";
import { Details } from "../ui/details.js";
import { type Child, html } from "../ui/dom.js";
import { splitPanes } from "../ui/panes.js";
import type { Scroll } from "../ui/virtual-list.js";
import type { Overlays, View } from "../view.js";
import { Assembly } from "./assembly.js";
import { followLine } from "./follow-line.js";
import { LineRuns } from "./line-runs.js";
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
  private scrolls?: Record<"source" | "listing" | "table", Scroll> & { topLine?: SourceLine; details: number };

  constructor(
    private readonly module: SpirvModule,
    givenText: (file: string) => string | null,
  ) {
    const assembly = new Assembly(module);
    const index = new SourceIndex(module, assembly.rows, givenText);
    const operators = new Operators(module);
    const hover = (line: SourceLine | undefined): void => {
      this.source.hover(line);
      this.listing.hover(line);
    };
    this.assembly = assembly;
    this.index = index;
    this.work = assembly.rows.filter((row) => module.code.isExecutable(row));
    this.source = new SourcePane(index.pages, module.units[0]?.language ?? "", hover);
    this.listing = new ListingPane(assembly, index, hover);
    this.describe = new ShaderDetails(assembly, index);
    this.table = new CostTable({
      noun: "instruction",
      rows: this.work,
      placeOf: (row) => assembly.placeOf(row),
      groupings: [
        groupingBy(operators, "line", "Line"),
        groupingBy(operators, "function", "Function"),
        groupingBy(operators, "op", "Opcode"),
      ],
    });
    const side = html("div", { class: "pane" }, this.details.element, this.table.element);
    this.element = splitPanes("shader", [this.source.element, this.listing.element, side], [34, 45, 21]);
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

  placeFor(text: string): string | undefined {
    const { line, row } = this.at(text);
    return row === undefined ? line && placeOfLine(line) : this.assembly.placeOf(row);
  }

  /** An instruction is found again at its position in its line, if that compiled as before. Otherwise it gives way to the line. */
  follow(place: string, earlier: View): string | undefined {
    if (!(earlier instanceof ShaderView)) return undefined;
    const { row, line = earlier.index.lineOf.get(row ?? -1) } = earlier.at(place);
    const now = line && followLine(line, this.index);
    const [before, after] = line && now ? [line.own, now.own] : [earlier.assembly.rows, this.assembly.rows];
    const isAlike =
      before.length === after.length &&
      before.every((each, at) => earlier.module.code.opName(each) === this.module.code.opName(after[at]));
    if (row !== undefined && isAlike && !!line === !!now && before.includes(row))
      return this.assembly.placeOf(after[before.indexOf(row)]);
    if (line) return now && now.number !== null ? placeOfLine(now) : undefined;
    const named = row === undefined ? "" : earlier.assembly.lines.spell(earlier.module.code.ids[row]);
    return /^%\D/.test(named) ? this.placeFor(named) : undefined;
  }

  select(place = "", instead: Child[] | undefined): void {
    if (!this.isOpened) this.openAtEntryPoint();
    const { line, row } = this.at(place);
    this.table.select(line?.own[0] ?? row ?? -1);
    if (row !== undefined) this.selectInstruction(row);
    else {
      this.listing.select(-1, line);
      this.source.select(line);
      const selected = line ? this.describe.line(line) : instead;
      this.details.show(selected ?? this.describe.overview(), !selected);
    }
  }

  show(overlays: Overlays): void {
    const { run } = overlays;
    this.describe.costs = costsOf(overlays, this.work);
    this.describe.runs = run && new LineRuns(run, overlays.shaderRuns, this.index);
    const costs = this.describe.costs.find(({ isChosen }) => isChosen);
    this.table.element.hidden = !costs;
    this.table.show(overlays, costs);
    this.source.showCosts(costs, this.describe.runs);
    this.listing.showCosts(costs);
  }

  noteScroll(): void {
    const { source, listing, table, details } = this;
    this.scrolls = {
      topLine: source.topLine,
      source: source.list.scroll,
      listing: listing.list.scroll,
      table: table.list.scroll,
      details: details.element.scrollTop,
    };
  }

  scrollLike(earlier: View): void {
    if (!(earlier instanceof ShaderView) || !earlier.scrolls) return;
    const { topLine, source, listing, table, details } = earlier.scrolls;
    const page = topLine && this.index.pageLike(topLine.page.file);
    if (page) {
      const shift = (followLine(topLine, this.index) ?? topLine).position - topLine.position;
      this.source.showPage(page);
      this.source.list.restore(source, source.rows > 0 ? shift : 0);
    }
    this.listing.list.restore(
      listing,
      (this.listing.anchor ?? Number.NaN) - (earlier.listing.anchor ?? Number.NaN) || 0,
    );
    this.table.sortLike(earlier.table);
    this.table.list.restore(table);
    this.details.element.scrollTop = details;
  }

  /** The one line or instruction that a text can mean. */
  private at(text: string): { line?: SourceLine; row?: number } {
    const { index, module, assembly } = this;
    const query = parseQuery(text);
    if (query.kind === "line") {
      const [only, rival] = index.linesAt(query);
      return { line: index.lineAt(query) ?? (rival ? undefined : only) };
    }
    const id = /^%\D/.test(text) ? assembly.lines.idOf(text) : undefined;
    return { row: id ? module.code.rowOf(id) : query.kind === "name" ? undefined : exactRows(module, text)[0] };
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
    const query = parseQuery(text);
    const found = named >= 0 ? [named, ...assembly.usesOf(named)] : exactRows(module, text);
    // What a probe added is found only by its own id or offset.
    const exact = found.length > 1 ? found.filter((row) => !assembly.isProbes(row)) : found;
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
