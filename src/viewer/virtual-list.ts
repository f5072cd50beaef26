import { html } from "./dom.js";

const ROW_HEIGHT = 22;
/** Browsers cap an element's height, so a longer list scrolls in proportion. */
const TALLEST = 8e6;

let lists = 0;

/** A list box that has elements only for the rows in view. */
export class VirtualList {
  readonly element: HTMLElement;
  /** -1 for none. */
  selected = -1;
  private readonly rows = html("div", { class: "rows", role: "presentation" });
  private readonly spacer = html("div", { role: "presentation" });
  private readonly id = `list-${lists++}`;
  private count = 0;

  constructor(
    label: string,
    private readonly fillRow: (row: HTMLElement, position: number) => void,
    private readonly onPick: (position: number) => void,
  ) {
    this.element = html(
      "div",
      { class: "list", role: "listbox", tabindex: 0, "aria-label": label },
      this.rows,
      this.spacer,
    );
    this.element.addEventListener("scroll", () => this.render());
    this.element.addEventListener("keydown", (event) => this.onKey(event));
    this.rows.addEventListener("click", ({ target }) => {
      const position = (target as Element).closest(".row")?.getAttribute("aria-posinset");
      if (position) this.pick(Number(position) - 1);
    });
    new ResizeObserver(() => this.render()).observe(this.element);
  }

  reset(count: number): void {
    this.count = count;
    this.selected = -1;
    this.spacer.style.height = `${Math.min(count * ROW_HEIGHT, TALLEST)}px`;
    this.element.scrollTop = 0;
    this.render();
  }

  /** As if the user had picked it. */
  pick(position: number): void {
    if (position < 0 || position >= this.count) return;
    this.select(position);
    this.onPick(position);
  }

  select(position: number): void {
    this.selected = position;
    this.reveal(position);
  }

  /** Scrolls to a row, and to as much as fits of those up to `last`, unless they are in view already. */
  reveal(position: number, last = position): void {
    const { clientHeight, scrollTop } = this.element;
    const above = position * ROW_HEIGHT - scrollTop * this.stretch;
    const spare = clientHeight - (last + 1 - position) * ROW_HEIGHT;
    if (position >= 0 && (above < 0 || above > spare)) {
      this.element.scrollTop = (position * ROW_HEIGHT - Math.max(spare / 3, ROW_HEIGHT)) / this.stretch;
    }
    this.render();
  }

  render(): void {
    const top = this.element.scrollTop * this.stretch;
    const first = Math.max(Math.floor(top / ROW_HEIGHT), 0);
    const length = Math.min(Math.ceil(this.element.clientHeight / ROW_HEIGHT) + 1, this.count - first);
    const rows = Array.from({ length }, (_, at) => {
      const position = first + at;
      const place = {
        "aria-posinset": position + 1,
        "aria-setsize": this.count,
        "aria-selected": `${position === this.selected}`,
      };
      const row = html("div", { class: "row", role: "option", id: `${this.id}-${position}`, ...place });
      this.fillRow(row, position);
      return row;
    });
    this.rows.style.transform = `translateY(${first * ROW_HEIGHT - top}px)`;
    this.rows.replaceChildren(...rows);
    this.element.setAttribute("aria-activedescendant", this.selected < 0 ? "" : `${this.id}-${this.selected}`);
  }

  private get stretch(): number {
    const { clientHeight } = this.element;
    return Math.max((this.count * ROW_HEIGHT - clientHeight) / (TALLEST - clientHeight), 1);
  }

  private onKey(event: KeyboardEvent): void {
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity }[
      event.key
    ];
    if (step === undefined) return;
    event.preventDefault();
    const from =
      this.selected >= 0 ? this.selected : Math.ceil((this.element.scrollTop * this.stretch) / ROW_HEIGHT) - 1;
    this.pick(Math.min(Math.max(from + step, 0), this.count - 1));
  }
}
