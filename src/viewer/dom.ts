// Everything is built from nodes and never from markup, so text from a module stays text.

type Attributes = Record<string, string | number>;
export type Child = Node | string | null | false;

function fill<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child) element.append(child);
  return element;
}

export function html<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Name] {
  return fill(document.createElement(name), attributes, children);
}

export function svg<Name extends keyof SVGElementTagNameMap>(
  name: Name,
  attributes: Attributes = {},
  ...children: Child[]
): SVGElementTagNameMap[Name] {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
}

export function button(text: string, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, text);
  element.addEventListener("click", onClick);
  return element;
}

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function span(className: string, text: string): HTMLElement {
  return html("span", { class: className }, text);
}

/** Keeps the end, which is what tells one layer's name from the next. */
export function tail(text: string, length: number): string {
  return text.length > length ? `…${text.slice(1 - length)}` : text;
}

const MOST_ITEMS = 200;

/** A titled list for the details panel; nothing if there are no items. */
export function section<T>(title: string, items: readonly T[], render: (item: T) => Child[]): Child {
  const listed = items.slice(0, MOST_ITEMS).map((item) => html("li", {}, ...render(item)));
  if (items.length > MOST_ITEMS) listed.push(html("li", { class: "faint" }, `and ${items.length - MOST_ITEMS} more`));
  return items.length > 0 && html("section", { "aria-label": title }, html("h3", {}, title), html("ul", {}, ...listed));
}

export function setChildren(parent: Element, ...children: Child[]): void {
  parent.replaceChildren();
  fill(parent, {}, children);
}
