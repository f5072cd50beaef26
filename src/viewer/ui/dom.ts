// Everything is built from nodes and never from markup, so text from a module stays text.
import { sameItems } from "../same-items.js";

export type Attributes = Record<string, string | number>;
export type Child = Node | string | null | undefined | false;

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

export function setChildren(parent: Element, children: Child[]): void {
  parent.replaceChildren();
  fill(parent, {}, children);
}

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function span(className: string, ...children: Child[]): HTMLElement {
  return html("span", { class: className }, ...children);
}

export function button(text: string, onClick: () => void, attributes: Attributes = {}): HTMLButtonElement {
  const element = html("button", { type: "button", ...attributes }, text);
  element.addEventListener("click", onClick);
  return element;
}

export function copyButton(label: string, text: () => string): HTMLButtonElement {
  return button("Copy", () => navigator.clipboard.writeText(text()), { "aria-label": label, title: label });
}

/** Options are replaced only if they differ, so that a menu in use is not disturbed. */
export function setOptions(select: HTMLSelectElement, labels: string[], chosen: number): void {
  if (
    !sameItems(
      labels,
      Array.from(select.options, ({ textContent }) => textContent),
    )
  )
    setChildren(
      select,
      labels.map((label) => html("option", {}, label)),
    );
  select.selectedIndex = chosen;
}

/** `1 operator`, `1,100 operators`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
