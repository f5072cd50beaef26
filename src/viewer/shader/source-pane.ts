import { pathKey } from "../../core/sources/paths.js";
import { go } from "../address.js";
import { type Costs, highest, paint } from "../cost/costs.js";
import { button, copyButton, html, setChildren, span } from "../ui/dom.js";
import { ShortPaths } from "../ui/short-paths.js";
import { type Scroll, VirtualList } from "../ui/virtual-list.js";
import { band } from "./band.js";
import { Highlighter } from "./highlight.js";
import type { LineRuns } from "./line-runs.js";
import { inlinedAt, placeOfLine, type SourceLine, type SourcePage } from "./source-index.js";

const TAB_LENGTH = 24;

const withInlined = (line: SourceLine): number[] => line.own.concat(inlinedAt(line));

/** The sources, a file at a time. */
export class SourcePane {
  readonly element: HTMLElement;
  readonly list = new VirtualList("Source", {
    fill: (element, position) => this.fill(element, position),
    mark: (element, position) => this.mark(element, position),
    pick: (position, clicked) => this.pick(position, !clicked),
    hover: (position) => this.onHover(this.page?.lines[position]),
  });
  private readonly tabs: Map<SourcePage, HTMLElement>;
  private readonly note = html("div", { class: "summary", hidden: "" });
  private readonly legend = html("div", { class: "legend", role: "note", "aria-label": "Legend", hidden: "" });
  private page?: SourcePage;
  private highlighter?: Highlighter;
  /** Of the pages that were left. */
  private readonly scrolls = new Map<SourcePage, Scroll>();
  private selected?: SourceLine;
  private lit?: SourceLine;
  private callers = new Set<SourceLine | undefined>();
  private found = new Set<SourceLine | undefined>();
  private hovered?: SourceLine;
  private runs?: LineRuns;
  private costs?: Costs;
  private most = 0;

  constructor(
    private readonly pages: SourcePage[],
    private readonly language: string,
    private readonly onHover: (line: SourceLine | undefined) => void,
  ) {
    const names = new ShortPaths(pages.map(({ file }) => pathKey(file)));
    const tab = (page: SourcePage): HTMLElement =>
      button(names.of(pathKey(page.file), TAB_LENGTH), () => this.showPage(page), { role: "tab", title: page.file });
    this.tabs = new Map(pages.map((page) => [page, tab(page)]));
    const tabs = html("div", { class: "tabs", role: "tablist", "aria-label": "Source files" });
    for (const each of this.tabs.values()) tabs.append(each);
    const copy = copyButton(
      "Copy this file",
      () => this.page?.lines.flatMap(({ text }) => text ?? []).join("\n") ?? "",
    );
    const caption = html("div", { class: "caption" }, ...(pages.length > 0 ? [tabs, copy] : ["No source is named"]));
    this.element = html("section", { class: "pane source" }, caption, this.list.element, this.note, this.legend);
  }

  /** Brings a line into view, on its page. */
  reveal(line: SourceLine | undefined): void {
    this.showPage(line?.page ?? this.page ?? this.pages[0]);
    this.list.reveal(line?.position ?? -1);
  }

  /** `lit` is the line of the selected instruction, and `callers` are those that it was inlined at. */
  select(selected: SourceLine | undefined, lit?: SourceLine, callers: (SourceLine | undefined)[] = []): void {
    this.selected = selected;
    this.lit = lit;
    this.callers = new Set(callers);
    if (selected ?? lit) this.reveal(selected ?? lit);
    this.list.select(selected?.position ?? -1);
  }

  markFound(lines: (SourceLine | undefined)[]): void {
    this.found = new Set(lines);
    this.list.remark();
  }

  hover(line: SourceLine | undefined): void {
    this.hovered = line;
    this.list.remark();
  }

  /** The first line in view. */
  get topLine(): SourceLine | undefined {
    return this.page?.lines[Math.floor(this.list.scroll.rows)];
  }

  showCosts(costs: Costs | undefined, runs: LineRuns | undefined): void {
    this.runs = runs;
    setChildren(this.legend, runs?.legend() ?? []);
    this.legend.hidden = this.legend.childElementCount === 0;
    this.costs = costs;
    const lines = costs ? this.pages.flatMap((page) => page.lines) : [];
    this.most = highest(lines.map((line) => costs?.measure.of(withInlined(line))?.value ?? 0));
    this.list.refill();
  }

  showPage(page: SourcePage | undefined): void {
    if (!page || page === this.page) return;
    if (this.page) this.scrolls.set(this.page, this.list.scroll);
    this.page = page;
    this.highlighter = new Highlighter(
      page.lines.map(({ text }) => text ?? ""),
      `${this.language} ${/\.\w+$/.exec(page.file)}`,
    );
    for (const [each, tab] of this.tabs) tab.ariaSelected = `${each === page}`;
    this.tabs.get(page)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.element.style.setProperty("--digits", `${highest([...page.byNumber.keys()])}`.length.toString());
    this.note.hidden = page.lines.some(({ text }) => text !== null);
    this.note.textContent = `The module has no text for ${page.file}. Drop that file, or its folder, on this page.`;
    this.list.reset(page.lines.length);
    const scroll = this.scrolls.get(page);
    if (scroll) this.list.restore(scroll);
    this.list.select(this.selected?.page === page ? this.selected.position : -1);
    this.list.reveal(page.lines.findIndex((line) => line === this.lit || this.callers.has(line)));
  }

  private fill(element: HTMLElement, position: number): void {
    const line = (this.page as SourcePage).lines[position];
    const { costs, runs } = this;
    const amount = costs?.measure.of(withInlined(line));
    const share = costs && span("share", costs.brief(amount));
    if (share && costs.measure.of(inlinedAt(line))?.value)
      Object.assign(share, { className: "share inclusive", title: "With the code that is inlined here" });
    const text = line.text === null ? [span("faint", "(no text)")] : (this.highlighter?.line(position) ?? []);
    const count = runs?.executions.get(line);
    element.append(
      span("gutter", span("number", `${line.number ?? ""}`), share, ...(runs?.gutterOf(line) ?? [])),
      span("text", ...text),
    );
    element.classList.toggle("unrun", count === 0);
    element.style.setProperty("--busy", `${Math.round((100 * (count ?? 0)) / (runs?.most || 1))}%`);
    if (costs) paint(element, amount?.value, this.most);
    // A reddish band would look like a line that never ran.
    else if (!runs?.executions.size) band(element, line);
  }

  private mark(element: HTMLElement, position: number): void {
    const line = this.page?.lines[position];
    element.classList.toggle("own", line === this.lit);
    element.classList.toggle("caller", this.callers.has(line));
    element.classList.toggle("hovered", line === this.hovered);
    element.classList.toggle("found", this.found.has(line));
  }

  private pick(position: number, isSmallStep: boolean): void {
    const line = (this.page as SourcePage).lines[position];
    go({ at: line.number === null ? undefined : placeOfLine(line) }, isSmallStep);
    // A line with no number has no address, but the arrow keys must still pass it.
    if (line.number === null) this.select(line);
  }
}
