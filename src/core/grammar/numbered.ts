/** Reads a generated table: each entry follows the one before it, unless it starts with `NUMBER=`. */
export function parseNumbered(entries: readonly string[]): Map<number, string> {
  const table = new Map<number, string>();
  let next = 0;
  for (const entry of entries) {
    const equals = entry.indexOf("=");
    if (equals > 0) next = Number(entry.slice(0, equals));
    table.set(next++, entry.slice(equals + 1));
  }
  return table;
}
