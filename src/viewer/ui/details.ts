import { go } from "../address.js";
import { button, type Child, html, setChildren } from "./dom.js";

const FIRST_ITEMS = 24;
const MORE_ITEMS = 500;

/** The panel that describes the selection. */
export class Details {
  readonly element = html("aside", { class: "details", tabindex: -1, "aria-label": "Details" });

  /** Anything but the overview has a way back to it. */
  show(children: Child[], isOverview = false): void {
    // The link that was followed is about to go, and the keyboard's place would go with it.
    if (this.element.contains(document.activeElement)) this.element.focus();
    const back = button("Overview", () => go({ at: undefined, q: undefined }), { class: "overview" });
    setChildren(this.element, [!isOverview && back, ...children]);
    this.element.scrollTop = 0;
  }
}

export function heading(title: string, ...notes: Child[]): Child[] {
  return [html("h2", {}, title), ...notes.map((note) => note && html("p", { class: "faint" }, note))];
}

/** A titled list, of which a long one shows only the start until asked; nothing if there are no items. */
export function section<T>(title: string, items: readonly T[], render: (item: T) => Child[]): Child {
  const list = html("ul");
  const more = button(
    "",
    () => {
      list.closest("aside")?.focus({ preventScroll: true });
      extend(MORE_ITEMS);
    },
    { class: "more" },
  );
  const extend = (count: number): void => {
    const shown = list.childElementCount;
    list.append(...items.slice(shown, shown + count).map((item) => html("li", {}, ...render(item))));
    more.textContent = `${(items.length - list.childElementCount).toLocaleString("en")} more…`;
    more.hidden = list.childElementCount === items.length;
  };
  extend(FIRST_ITEMS);
  return items.length > 0 && html("section", { "aria-label": title }, html("h3", {}, title), list, more);
}

export function textSection(title: string, texts: Child[]): Child {
  return section(title, texts.filter(Boolean), (text) => [text]);
}

/** A name in one column and its value in the next. */
export function fact(name: string, ...value: Child[]): Child[] {
  return [html("span", { class: "key" }, name), " ", html("span", { class: "value" }, ...value)];
}
