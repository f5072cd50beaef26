// The user's place lives in the address, so that a link, a reload and Back all return to it.
import { type Attributes, html } from "./ui/dom.js";

const FIELDS = ["file", "module", "graph", "cost", "q", "at"] as const;

/** `q` is the search, and `at` is the selection, spelled as its view likes. */
export type Address = Partial<Record<(typeof FIELDS)[number], string>>;

/** Browsers refuse a page that rewrites its address as fast as a key repeats. */
const REWRITE_MS = 120;

let current = read();
let rewrite: number | undefined;
let listener = (): void => {};

function read(): Address {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(FIELDS.map((field) => [field, given.get(field) ?? undefined]));
}

function hashOf(place: Address): string {
  const pairs = FIELDS.flatMap((field) => (place[field] ? [[field, place[field]]] : []));
  return `#${new URLSearchParams(pairs)}`.replace(/%(2F|3A|40)/g, decodeURIComponent);
}

function flush(): void {
  if (rewrite !== undefined) history.replaceState(null, "", hashOf(current));
  clearTimeout(rewrite);
  rewrite = undefined;
}

export function address(): Address {
  return current;
}

/** A small step, such as an arrow key or a typed letter, replaces the last place in the history. */
export function go(change: Address, isSmallStep = false): void {
  const next = { ...current, ...change };
  if (isSmallStep) rewrite ??= window.setTimeout(flush, REWRITE_MS);
  else if (hashOf(next) !== hashOf(current)) {
    flush();
    history.pushState(null, "", hashOf(next));
  }
  current = next;
  listener();
}

export function onAddress(changed: () => void): void {
  listener = changed;
  addEventListener("popstate", () => {
    current = read();
    changed();
  });
}

/** A real link, so that it can be copied or opened in another tab. */
export function link(text: string, change: Address, attributes: Attributes = {}): HTMLElement {
  const element = html("a", { href: hashOf({ ...current, ...change }), ...attributes }, text);
  element.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(change);
  });
  return element;
}
