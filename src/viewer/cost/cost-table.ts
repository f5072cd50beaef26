import { go } from "../address.js";
import { button, counted, html, setChildren, setOptions, span } from "../ui/dom.js";
import { NameColumn } from "../ui/name-column.js";
import { VirtualList } from "../ui/virtual-list.js";
import type { Overlays } from "../view.js";
import { type CostRow, costRows, type Grouping } from "./cost-rows.js";
import { type Costs, highest, paint } from "./costs.js";
import { LensMenu } from "./lens-menu.js";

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
  private readonly measureMenu = new LensMenu();
  private readonly groupingMenu = html("select", { "aria-label": "Group by" });
  private readonly summary = html("div", { class: "summary", role: "status" });
  private readonly headers = new Map<Column, HTMLElement>();
  readonly list = new VirtualList("Costs", {
    fill: (element, position) => this.fill(element, this.table[position]),
    mark: () => {},
    pick: (position, clicked) => this.pick(position, !clicked),
  });
  private costs?: Costs;
  private found?: number[];
  private table: CostRow[] = [];
  private names?: NameColumn;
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
    this.groupingMenu.addEventListener("change", () => go({ by: this.grouping.noun.toLowerCase() }, true));
    this.element = html(
      "section",
      { class: "pane costs", "aria-label": "Cost table" },
      html("div", { class: "caption" }, this.measureMenu.element, this.groupingMenu),
      html("div", { class: "columns" }, ...this.headers.values()),
      this.list.element,
      this.summary,
    );
    new ResizeObserver(() => this.refill()).observe(this.element);
  }

  /** With no costs, it lists the groups alone. */
  show(overlays: Overlays, costs: Costs | undefined): void {
    const { groupings } = this.subject;
    this.costs = costs;
    this.names = undefined;
    this.groupingMenu.selectedIndex = Math.max(
      groupings.findIndex(({ noun }) => noun.toLowerCase() === overlays.by),
      0,
    );
    this.measureMenu.show(costs && overlays);
    this.rebuild();
  }

  /** The rows of the group that the user picked, while the selection is one of them. */
  get pickedRows(): number[] {
    return this.picked?.rows.includes(this.selectedRow) ? this.picked.rows : [];
  }

  /** Sorts as another table did. */
  sortLike({ order }: CostTable): void {
    this.order = order;
    this.sort();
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

  private refill(): void {
    if (this.element.hidden) return;
    const { grouping, subject } = this;
    this.names ??= new NameColumn(() => subject.rows.flatMap((row) => grouping.nameOf(row) ?? []), grouping.isPath);
    this.names.resize(this.element.clientWidth - NUMBERS_WIDTH);
    setChildren(this.headers.get("name") as HTMLElement, this.names.heading(grouping.noun));
    this.list.refill();
  }

  private rebuild(): void {
    if (this.element.hidden) return;
    const { subject, costs, found, grouping } = this;
    this.table = costRows(found ?? subject.rows, grouping, costs?.measure, !found);
    this.most = highest(this.table.map(({ amount }) => amount?.value ?? 0));
    this.picked = undefined;
    this.headers.get("cost")?.replaceChildren(costs?.measure.noun ?? "");

    const all = counted(subject.rows.length, subject.noun);
    const [total, part] = [costs?.total, found && costs?.measure.of(found)].map((amount) =>
      costs?.measure.text(amount),
    );
    const cost = total && (found ? `${part || 0} of ${total}` : `${total} in all`);
    const unplaced =
      costs?.measure.unplaced &&
      `${costs.measure.format(costs.measure.unplaced)} more has no location, in this graph or another`;
    this.summary.textContent = [found ? `${found.length.toLocaleString("en")} of ${all}` : all, cost, unplaced]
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
    this.refill();
    this.select(this.selectedRow);
  }

  private fill(element: HTMLElement, { names, rows, amount }: CostRow): void {
    const { costs } = this;
    element.title = names.join("\n+ ").slice(0, 4000);
    element.append(
      span("name", this.names?.of(names) || "(no location)"),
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
