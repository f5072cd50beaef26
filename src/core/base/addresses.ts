// An address's password or query may be a secret, so messages never show them.

/** Two letters at least, so that a Windows drive is none. */
const SCHEME = /^[a-z][a-z\d+.-]+:\/\//i;

export const hasScheme = (path: string): boolean => SCHEME.test(path);

export function shownUrl(url: URL): string {
  return `${url.protocol}//${url.host}${url.pathname}`;
}

/** A path as it is, or an address, however malformed, without its secrets. */
export function shownPath(path: string): string {
  if (!hasScheme(path)) return path;
  return URL.canParse(path) ? shownUrl(new URL(path)) : path.replace(/\/\/.*@/s, "//").replace(/[?#].*/s, "");
}

/** For text that others wrote, such as the reason why a request failed. */
export function withoutSecrets(text: string): string {
  return text.replace(/\b[a-z][a-z\d+.-]{1,15}:\/\/[^\s"]*[^\s":,;]/gi, (address) =>
    /[@?]/.test(address) ? shownPath(address) : address,
  );
}
