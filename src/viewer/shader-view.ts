import type { Frame, Location, SpirvModule, VariableInScope } from "../index.js";
import { accessAt, currentVariables, search } from "../index.js";
import { accessText, functionText, Listing, placeText } from "../reports/index.js";
import { button, type Child, html, section, setChildren, span } from "./dom.js";
import { SourceIndex, type SourcePage, type SourceRow } from "./source-index.js";
import type { Costs, View } from "./view.js";
import { VirtualList } from "./virtual-list.js";

/** Source beside instructions. Picking either side lights up the other. */
export class ShaderView implements View {
  readonly panes: HTMLElement[];
  private readonly listing: Listing;
  private readonly index: SourceIndex;
  private readonly positions: Map<number, number>;
  private readonly source = new VirtualList(
    "Source",
    (row, at) => this.fillSourceRow(row, at),
    (at) => this.pickLine(this.page?.rows[at]),
  );
  private readonly code = new VirtualList(
    "Instructions",
    (row, at) => this.fillCodeRow(row, at),
    (at) => this.pickInstruction(at),
  );
  private readonly fileBar = html("div", { class: "caption" });
  private readonly caption = html("div", { class: "caption", role: "status" });
  private readonly details = html("aside", { class: "details", "aria-label": "Details" });
  private page?: SourcePage;
  private litLine?: SourceRow;
  private callerLines = new Set<SourceRow | undefined>();
  private litCode = new Set<number>();
  private matches: number[] = [];
  private costs?: { of: Costs; byLine: Map<SourceRow, number>; highest: number };

  constructor(private readonly module: SpirvModule) {
    this.listing = new Listing(module);
    const { offsets } = this.listing;
    this.index = new SourceIndex(module, offsets);
    this.positions = new Map(offsets.map((offset, position) => [offset, position]));
    this.panes = [
      html("div", { class: "pane" }, this.fileBar, this.source.element),
      html("div", { class: "pane" }, this.caption, this.code.element),
      this.details,
    ];
    this.code.reset(offsets.length);
    this.search("");
    const first = this.index.rowOf.findIndex(Boolean);
    this.showPage(this.index.rowOf[first]?.page ?? this.index.pages[0]);
    setChildren(
      this.details,
      html("h2", {}, module.units[0]?.file ?? "Shader"),
      html("p", { class: "faint" }, "Pick a line or an instruction to light up the other side."),
    );
    // The lists can scroll only once they are on the page.
    queueMicrotask(() => this.code.reveal(first));
  }

  search(written: string): void {
    const text = written.trim();
    const found = text === "" ? [] : search(this.module, text);
    this.matches = found.flatMap(({ offset }) => this.positions.get(offset) ?? []);
    this.caption.textContent =
      text === "" ? `${this.listing.offsets.length} instructions` : `${this.matches.length} found`;
    if (this.matches.length > 0) this.code.pick(this.matches[0]);
  }

  next(): void {
    this.code.pick(this.matches.find((position) => position > this.code.selected) ?? this.matches[0] ?? -1);
  }

  showCosts(of: Costs): void {
    const byLine = new Map<SourceRow, number>();
    for (const { offset, time } of of.profile.instructions) {
      const row = this.index.rowOf[this.positions.get(offset) ?? -1];
      if (row) byLine.set(row, (byLine.get(row) ?? 0) + time);
    }
    this.costs = { of, byLine, highest: [...byLine.values()].reduce((most, time) => Math.max(most, time), 0) };
    this.source.render();
    this.code.render();
  }

  private showPage(page?: SourcePage): void {
    if (page && page === this.page) return;
    this.page = page;
    const { pages } = this.index;
    const chooser = html(
      "select",
      { "aria-label": "Source file" },
      ...pages.slice(0, 5000).map(({ file }) => html("option", {}, file)),
    );
    chooser.selectedIndex = page ? pages.indexOf(page) : -1;
    chooser.addEventListener("change", () => this.showPage(pages[chooser.selectedIndex]));
    const hadFocus = this.fileBar.contains(document.activeElement);
    setChildren(this.fileBar, page ? chooser : "No source is named", pages.length > 1 && `${pages.length} files`);
    if (hadFocus) chooser.focus();
    this.source.reset(page?.rows.length ?? 0);
  }

  /** A line and its instructions share a colour. */
  private band(element: HTMLElement, row?: SourceRow): void {
    if (!row || row.instructions.length === 0 || this.costs) return;
    element.classList.add("banded");
    element.style.setProperty("--hue", `${(row.number * 137 + row.page.file.length * 41) % 360}`);
  }

  private fillSourceRow(element: HTMLElement, position: number): void {
    const row = this.page?.rows[position];
    if (!row) return;
    element.append(
      span("gutter", `${row.number}`),
      span(row.text === null ? "grow faint" : "grow", row.text?.slice(0, 1000) ?? "(the text is not embedded)"),
    );
    element.title = row.text?.trim().slice(0, 1000) ?? "";
    element.classList.toggle("lit", row === this.litLine);
    element.classList.toggle("caller", this.callerLines.has(row));
    this.band(element, row);
    this.costs?.of.paint(element, this.costs.byLine.get(row), this.costs.highest);
  }

  private fillCodeRow(element: HTMLElement, position: number): void {
    const offset = this.listing.offsets[position];
    element.append(span("gutter", `0x${offset.toString(16)}`), span("grow", this.listing.text(position)));
    element.classList.toggle("lit", this.litCode.has(position));
    this.band(element, this.index.rowOf[position]);
    this.costs?.of.paint(element, this.costs.of.at(offset));
  }

  private locationAt(position: number): Location | undefined {
    return this.module.lookupOffset(this.listing.offsets[position]);
  }

  /** A line lights up its own instructions, and those that were inlined at it. */
  private pickLine(row?: SourceRow): void {
    if (!row) return;
    const callsHere = new Map<readonly Frame[], boolean>();
    const inlined = this.module.locations.flatMap(({ offset, callers }) => {
      if (!callsHere.has(callers))
        callsHere.set(
          callers,
          callers.some((caller) => this.index.rowAt(caller) === row),
        );
      return callsHere.get(callers) ? (this.positions.get(offset) ?? []) : [];
    });
    const lit = row.instructions.concat(inlined).sort((a, b) => a - b);
    this.litCode = new Set(lit);
    this.litLine = undefined;
    this.callerLines = new Set();
    this.code.selected = -1;
    this.code.reveal(lit[0] ?? -1, lit.at(-1));
    this.source.render();
    const summary = `${row.instructions.length} instructions${inlined.length > 0 ? `, and ${inlined.length} inlined here` : ""}`;
    this.describe(`${row.page.file}:${row.number}`, summary, this.locationAt(row.instructions[0]));
  }

  private pickInstruction(position: number): void {
    const location = this.locationAt(position);
    const row = this.index.rowOf[position];
    this.litLine = row;
    this.litCode = new Set(row?.instructions);
    this.callerLines = new Set(location?.callers.slice(0, 1000).map((caller) => this.index.rowAt(caller)));
    if (row) this.showPage(row.page);
    this.source.selected = -1;
    this.source.reveal(row?.position ?? -1);
    this.code.render();
    const time = this.costs?.of.at(location?.offset);
    const cost = this.costs && time !== undefined ? ` · ${this.costs.of.text(time)}, ${this.costs.of.share(time)}` : "";
    this.describe(
      `${location?.id ? `%${location.id} ` : ""}${location?.op}`,
      `${location?.line ? placeText(location) : "no line"}${cost}`,
      location,
    );
  }

  private frameItem(frame: Pick<Location, "function" | "file" | "line">): Child[] {
    const row = this.index.rowAt({ file: frame.file, line: frame.line ?? 0 });
    const jump = (): void => {
      this.showPage(row?.page);
      this.source.select(row?.position ?? -1);
    };
    return [
      `${functionText(frame.function)} `,
      row ? button(placeText(frame), jump, { class: "link" }) : span("faint", placeText(frame)),
    ];
  }

  private variableItem({ name, type, current }: VariableInScope): Child[] {
    const links = current.slice(0, 12).flatMap(({ path, id }) => {
      const position = this.positions.get(this.module.lookup(id)?.offset ?? -1) ?? -1;
      return [
        " ",
        button(`${path.slice(name.length)}${path === name ? "" : "="}%${id}`, () => this.code.pick(position), {
          class: "link",
        }),
      ];
    });
    return [span("faint", type ? `${type} ` : ""), name || "(anonymous)", ...links];
  }

  private describe(title: string, summary: string, location?: Location): void {
    const access = location && this.code.selected >= 0 && accessAt(this.module, location);
    setChildren(
      this.details,
      html("h2", {}, title),
      html("p", { class: "faint" }, summary),
      section("Function", location?.function ? [location] : [], (frame) => this.frameItem(frame)),
      section("Touches", access ? [accessText(access)] : [], (text) => [text]),
      section("Inlined into", location?.callers ?? [], (frame) => this.frameItem(frame)),
      section("Variables in scope", location ? currentVariables(this.module, location) : [], (variable) =>
        this.variableItem(variable),
      ),
    );
  }
}
