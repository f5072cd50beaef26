import { go } from "../address.js";
import { button, counted, html, setOptions, span } from "../ui/dom.js";
import { ShortNames } from "../ui/short-names.js";
import { ShortPaths } from "../ui/short-paths.js";
import { VirtualList } from "../ui/virtual-list.js";
import { type CostRow, costRows, type Grouping } from "./cost-rows.js";
import { type Costs, highest, paint } from "./costs.js";
import type { Measure } from "./measure.js";

const CHARACTER_WIDTH = 6.9;
/** What the columns after the name take. */
const NUMBERS_WIDTH = 164;

const byName = new Intl.Collator("en", { numeric: true }).compare;
const ORDERS = {
  name: (a: CostRow, b: CostRow): number => byName(a.names[0] ?? "", b.names[0] ?? ""),
  count: (a: CostRow, b: CostRow): number => b.rows.length - a.rows.length,
  cost: (a: CostRow, b: CostRow): number => (b.amount?.value ?? -1) - (a.amount?.value ?? -1),
};
type Column = keyof typeof ORDERS;

/** What a view tells its table. */
export interface Subject {
  /** "operator". */
  noun: string;
  /** The module's rows that can have a cost. */
  rows: number[];
  groupings: Grouping[];
  placeOf(row: number): string;
}

/** Costs by layer, line or the like. A row leads to the costliest instruction in it. */
export class CostTable {
  readonly element: HTMLElement;
  private readonly measureMenu = html("select", { "aria-label": "Measure" });
  private readonly groupingMenu = html("select", { "aria-label": "Group by" });
  private readonly summary = html("div", { class: "summary", role: "status" });
  private readonly headers = new Map<Column, HTMLElement>();
  private readonly list = new VirtualList("Costs", {
    fill: (element, position) => this.fill(element, this.table[position]),
    mark: () => {},
    pick: (position, clicked) => this.pick(position, !clicked),
  });
  private measures: Measure[] = [];
  private costs?: Costs;
  private found?: number[];
  private table: CostRow[] = [];
  /** Of all the groups, so that a search does not change how one is spelled. */
  private names?: ShortNames | ShortPaths;
  private most = 0;
  private order = { column: "cost" as Column, isReversed: false };
  private picked?: CostRow;
  private selectedRow = -1;

  constructor(private readonly subject: Subject) {
    for (const column of Object.keys(ORDERS) as Column[])
      this.headers.set(
        column,
        button(column === "count" ? "Ops" : "", () => this.sortBy(column), { class: `plain ${column}` }),
      );
    setOptions(
      this.groupingMenu,
      subject.groupings.map(({ noun }) => `by ${noun.toLowerCase()}`),
      0,
    );
    this.groupingMenu.addEventListener("change", () => {
      this.names = undefined;
      this.rebuild();
    });
    this.measureMenu.addEventListener("change", () => go({ cost: this.measures[this.measureMenu.selectedIndex].name }));
    this.element = html(
      "section",
      { class: "pane costs", "aria-label": "Cost table" },
      html("div", { class: "caption" }, this.measureMenu, this.groupingMenu),
      html("div", { class: "columns" }, ...this.headers.values()),
      this.list.element,
      this.summary,
    );
    new ResizeObserver(() => this.list.refill()).observe(this.element);
  }

  show(measures: Measure[], costs: Costs | undefined): void {
    this.measures = measures;
    this.costs = costs;
    setOptions(
      this.measureMenu,
      measures.map(({ name }) => name),
      measures.indexOf(costs?.measure as Measure),
    );
    this.measureMenu.hidden = !costs;
    this.rebuild();
  }

  /** Narrows it to what a search found. */
  filter(found: number[] | undefined): void {
    this.found = found;
    this.rebuild();
  }

  select(row: number): void {
    this.selectedRow = row;
    const has = ({ rows }: CostRow): boolean => rows.includes(row);
    const position = this.picked && has(this.picked) ? this.table.indexOf(this.picked) : this.table.findIndex(has);
    this.list.select(position);
    this.list.reveal(position);
  }

  private get grouping(): Grouping {
    return this.subject.groupings[this.groupingMenu.selectedIndex];
  }

  private shorten(name: string, length: number): string {
    if (name.length <= length) return name;
    this.names ??= new (this.grouping.isPath ? ShortPaths : ShortNames)(
      this.subject.rows.map((row) => this.grouping.nameOf(row) ?? name),
    );
    return this.names.of(name, length);
  }

  private rebuild(): void {
    if (this.element.hidden) return;
    const { subject, costs, found, grouping } = this;
    this.table = costRows(found ?? subject.rows, grouping, costs?.measure, !found);
    this.most = highest(this.table.map(({ amount }) => amount?.value ?? 0));
    this.picked = undefined;
    this.headers.get("name")?.replaceChildren(grouping.noun);
    this.headers.get("cost")?.replaceChildren(costs?.measure.noun ?? "");

    const all = counted(subject.rows.length, subject.noun);
    const [total, part] = [costs?.total, found && costs?.measure.of(found)].map((amount) =>
      costs?.measure.text(amount),
    );
    const cost = total && (found ? `${part || 0} of ${total}` : `${total} in all`);
    this.summary.textContent = [found ? `${found.length.toLocaleString("en")} of ${all}` : all, cost]
      .filter(Boolean)
      .join(" · ");
    this.sort();
  }

  private sortBy(column: Column): void {
    this.order = { column, isReversed: column === this.order.column && !this.order.isReversed };
    this.sort();
    this.list.scrollTo(0);
  }

  private sort(): void {
    const { column, isReversed } = this.order;
    this.table.sort((a, b) => (isReversed ? -1 : 1) * ORDERS[column](a, b));
    for (const [each, header] of this.headers)
      header.dataset.sort = each !== column ? "" : isReversed === (column === "name") ? "descending" : "ascending";
    this.list.reset(this.table.length);
    this.select(this.selectedRow);
  }

  private fill(element: HTMLElement, { names, rows, amount }: CostRow): void {
    const { costs } = this;
    const room = Math.max((this.element.clientWidth - NUMBERS_WIDTH) / CHARACTER_WIDTH, 16);
    const shown =
      names.length > 2
        ? [this.shorten(names[0], room - 9), `${names.length - 1} more`]
        : names.map((name) => this.shorten(name, names.length > 1 ? room / 2 - 1 : room));
    element.title = names.join("\n+ ").slice(0, 4000);
    element.append(
      span("name", shown.join(" + ") || "(no location)"),
      span("count", `${rows.length}`),
      span("cost", costs?.measure.text(amount)),
      span("share", costs?.share(amount)),
    );
    paint(element, amount?.value, this.most);
  }

  private pick(position: number, isSmallStep: boolean): void {
    const { rows } = this.table[position];
    this.picked = this.table[position];
    if (rows.length === 0) this.list.select(position);
    else go({ at: this.subject.placeOf(this.costs?.hottest(rows) ?? rows[0]) }, isSmallStep);
  }
}
