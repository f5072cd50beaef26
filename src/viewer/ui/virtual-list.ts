import { html, setChildren } from "./dom.js";

const ROW_HEIGHT = 20;
/** Browsers cap an element's height, so a longer list scrolls in proportion. */
const TALLEST = 8e6;
/** Rows kept beyond each edge, so that scrolling shows no gap and selected text outlasts it. */
const MARGIN = 40;

export interface RowSource {
  /** Gives a new row its contents. */
  fill(row: HTMLElement, position: number): void;
  /** Sets the classes that change while a row is shown. */
  mark(row: HTMLElement, position: number): void;
  /** `clicked` is undefined for a key. */
  pick(position: number, clicked?: Element): void;
  /** -1 when the pointer leaves. */
  hover?(position: number): void;
}

/** How far a list was scrolled: in rows down, and in pixels across. */
export interface Scroll {
  rows: number;
  left: number;
}

const positionOf = (target: EventTarget | null): number =>
  Number((target as Element).closest(".row")?.getAttribute("aria-posinset") ?? 0) - 1;

let lists = 0;

/** A list box that has elements only for the rows near the view. */
export class VirtualList {
  readonly element: HTMLElement;
  private readonly rows = html("div", { class: "rows", role: "presentation" });
  private readonly spacer = html("div", { role: "presentation" });
  private readonly id = `list-${lists++}`;
  private readonly drawn = new Map<number, HTMLElement>();
  private count = 0;
  private selected = -1;

  constructor(
    label: string,
    private readonly source: RowSource,
  ) {
    const attributes = { class: "list", role: "listbox", tabindex: 0, "aria-label": label };
    this.element = html("div", attributes, this.rows, this.spacer);
    this.element.addEventListener("scroll", () => this.draw());
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.rows.addEventListener("click", ({ target }) => {
      // A drag that selects text ends in a click too. A click on a gutter leaves the selection as it was.
      const isPick = getSelection()?.isCollapsed !== false || (target as Element).closest(".gutter");
      if (isPick && positionOf(target) >= 0) source.pick(positionOf(target), target as Element);
    });
    this.rows.addEventListener("pointerover", ({ target }) => source.hover?.(positionOf(target)));
    this.rows.addEventListener("pointerleave", () => source.hover?.(-1));
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /** Starts again at the top, with other rows. */
  reset(count: number): void {
    this.count = count;
    this.selected = -1;
    this.spacer.style.height = `${Math.min(count * ROW_HEIGHT, TALLEST)}px`;
    this.rows.style.minWidth = "";
    this.element.scrollTo(0, 0);
    this.refill();
  }

  refill(): void {
    this.drawn.clear();
    setChildren(this.rows, []);
    this.draw();
  }

  /** Marks every row afresh, with one of them, or none for -1, as the selected one. */
  select(position: number): void {
    this.selected = position;
    this.element.setAttribute("aria-activedescendant", position < 0 ? "" : `${this.id}-${position}`);
    this.remark();
  }

  remark(): void {
    for (const [position, row] of this.drawn) this.mark(row, position);
  }

  /** Scrolls to a row, and to as much as fits of those up to `last`, unless they are in view already. */
  reveal(position: number, last = position): void {
    const above = position * ROW_HEIGHT - this.top;
    const spare = this.element.clientHeight - (last + 1 - position) * ROW_HEIGHT;
    if (position < 0 || (above >= 0 && above <= spare)) return;
    this.scrollTo(position - Math.max(Math.floor(spare / 3 / ROW_HEIGHT), 1));
  }

  scrollTo(position: number): void {
    this.element.scrollTop = (position * ROW_HEIGHT) / this.stretch;
    this.draw();
  }

  get scroll(): Scroll {
    return { rows: this.top / ROW_HEIGHT, left: this.element.scrollLeft };
  }

  /** `shift` is how many rows have been added above. */
  restore({ rows, left }: Scroll, shift = 0): void {
    this.scrollTo(rows + shift);
    this.element.scrollLeft = left;
  }

  private get stretch(): number {
    const { clientHeight } = this.element;
    return Math.max((this.count * ROW_HEIGHT - clientHeight) / (TALLEST - clientHeight), 1);
  }

  private get top(): number {
    return this.element.scrollTop * this.stretch;
  }

  private mark(row: HTMLElement, position: number): void {
    row.setAttribute("aria-selected", `${position === this.selected}`);
    this.source.mark(row, position);
  }

  private draw(): void {
    const { top, drawn, element, rows } = this;
    const margin = this.stretch > 1 ? 0 : MARGIN;
    const first = Math.max(Math.floor(top / ROW_HEIGHT) - margin, 0);
    const end = Math.min(Math.ceil((top + element.clientHeight) / ROW_HEIGHT) + margin, this.count);
    // The list would jump sideways if it narrowed when its longest row left.
    if (element.scrollLeft > 0) rows.style.minWidth = `${rows.offsetWidth}px`;
    rows.style.top = `${element.scrollTop + first * ROW_HEIGHT - top}px`;
    for (const [position, row] of drawn) {
      if (position >= first && position < end) continue;
      row.remove();
      drawn.delete(position);
    }
    for (let position = end - 1; position >= first; position--) {
      if (drawn.has(position)) continue;
      const place = { id: `${this.id}-${position}`, "aria-posinset": position + 1, "aria-setsize": this.count };
      const row = html("div", { class: "row", role: "option", ...place });
      this.source.fill(row, position);
      this.mark(row, position);
      rows.insertBefore(row, drawn.get(position + 1) ?? null);
      drawn.set(position, row);
    }
  }

  private onKey(event: KeyboardEvent): void {
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity };
    const step = steps[event.key as keyof typeof steps];
    if (step === undefined || event.altKey || this.count === 0) return;
    event.preventDefault();
    const from = this.selected >= 0 ? this.selected : Math.ceil(this.top / ROW_HEIGHT) - 1;
    this.source.pick(Math.min(Math.max(from + step, 0), this.count - 1));
  }
}
