// Headers often hold a token, so each goes only to the origin that it was given for.

/** Request headers, in any form that `fetch` takes. */
export type HeaderList = Headers | Record<string, string> | [string, string][];

/** Gives the headers for an address. It is asked again after each redirect. */
export type HeaderPicker = (url: URL) => HeaderList | undefined;

/** The URL that a source or store is at, if it is an address. In a page, text is relative to the page. */
function urlOf(place: unknown): URL | undefined {
  const text = typeof place === "string" ? place : Object(place).href;
  const page = globalThis.location?.href;
  const url = typeof text === "string" && URL.canParse(text, page) ? new URL(text, page) : undefined;
  return url?.protocol.startsWith("http") ? url : undefined;
}

export function firstAddress(places: unknown[]): URL | undefined {
  return places.flat().map(urlOf).find(Boolean);
}

/** Ties plain headers to the origin of the first of `places` that is an address. */
export function headersFor(headers: HeaderList | HeaderPicker | undefined, places: unknown[]): HeaderPicker {
  if (typeof headers === "function") return headers;
  const origin = headers && firstAddress(places)?.origin;
  return (url) => (url.origin === origin ? headers : undefined);
}

/** `fetch` refuses a name and password in an address, so they are sent as a header. */
export function loginOf({ username, password }: URL): string | undefined {
  if (username === "" && password === "") return undefined;
  const bytes = `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_, hex) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return `Basic ${btoa(bytes)}`;
}
