// The user's place lives in the address, so that a link, a reload and Back all return to it.
import { type Attributes, html } from "./ui/dom.js";

const FIELDS = ["file", "module", "graph", "cost", "by", "q", "at"] as const;

/** `by` is what the table groups by, `q` is the search, and `at` is the selection, spelled as its view likes. */
export type Address = Partial<Record<(typeof FIELDS)[number], string>> & {
  /** The build that `at` was chosen in. Only the history has it, so that Back knows an entry from before a rebuild. */
  build?: string;
};

/** Browsers refuse a page that rewrites its address as fast as a key repeats. */
const REWRITE_MS = 120;

/** An id as a listing spells it. It stands in the address as it is, though it could be read as an escape. */
const SPELLED_ID = /^%(\d+|[a-z_]\w*)$/i;

/** `isAsked` is whether the selection was asked for, even if it is the same. */
type Listener = (isAsked: boolean) => void;

let current = read();
let rewrite: number | undefined;
let listener: Listener = () => {};

function read(): Address {
  const pairs = location.hash.slice(1).split("&");
  const given = new URLSearchParams(
    pairs.map((pair) => (SPELLED_ID.test(pair.replace(/^\w+=/, "")) ? pair.replace("%", "%25") : pair)).join("&"),
  );
  return {
    ...Object.fromEntries(FIELDS.map((field) => [field, given.get(field)?.trimEnd()])),
    build: history.state?.build,
  };
}

function spell(value: string): string {
  if (SPELLED_ID.test(value)) return value;
  const escaped = `${new URLSearchParams({ value })}`
    .slice("value=".length)
    .replace(/%(2F|3A|40)/g, decodeURIComponent);
  // "(1" would be "%281", which is an id, so it gets a space that reading drops.
  return SPELLED_ID.test(escaped) ? `${escaped}+` : escaped;
}

function hashOf(place: Address): string {
  return `#${FIELDS.flatMap((field) => (place[field] ? `${field}=${spell(place[field])}` : [])).join("&")}`;
}

function flush(): void {
  if (rewrite !== undefined) history.replaceState({ build: current.build }, "", hashOf(current));
  clearTimeout(rewrite);
  rewrite = undefined;
}

export function address(): Address {
  return current;
}

/** A small step, such as an arrow key or a typed letter, replaces the last place in the history. */
export function go(change: Address, isSmallStep = false): void {
  const next = { ...current, ...("at" in change && { build: undefined }), ...change };
  if (isSmallStep) rewrite ??= window.setTimeout(flush, REWRITE_MS);
  else if (hashOf(next) !== hashOf(current)) {
    flush();
    history.pushState(null, "", hashOf(next));
  }
  current = next;
  listener("at" in change);
}

/** Corrects the address while the page is being drawn from it. */
export function amend(change: Address): void {
  const before = current;
  current = { ...current, ...change };
  if (rewrite === undefined && (hashOf(current) !== hashOf(before) || current.build !== before.build))
    history.replaceState({ build: current.build }, "", hashOf(current));
}

export function onAddress(changed: Listener): void {
  listener = changed;
  addEventListener("popstate", () => {
    current = read();
    changed(true);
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
