// Output goes straight to the descriptors: making process.stdout costs more than decoding most files.
import { writeFully } from "../node/atomic-write.js";
import { printable } from "../reports/printable.js";

const FLUSH_AT = 65536;
let pending = "";

export function writeBytes(bytes: Uint8Array, descriptor = 1): void {
  try {
    // Only the stream knows how to put Unicode on a Windows console.
    if (process.platform === "win32") (descriptor === 1 ? process.stdout : process.stderr).write(bytes);
    else writeFully(descriptor, bytes);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
    // The reader has all that it wants.
    if (descriptor === 1) process.exit();
  }
}

export function flush(): void {
  const text = pending;
  pending = "";
  if (text !== "") writeBytes(Buffer.from(text));
}

/** For text that is already safe, and has its own line ends. */
export function write(text: string): void {
  pending += text;
  if (pending.length >= FLUSH_AT) flush();
}

/** One line. Whatever a module put in it stays text. */
export function print(line = ""): void {
  write(`${printable(line)}\n`);
}

export function warn(line: string): void {
  flush();
  writeBytes(Buffer.from(`spirv-debuginfo: ${printable(line)}\n`), 2);
}

const isContainer = (value: unknown): value is object => typeof value === "object" && value !== null;
const SPREAD_KEYS = new Set(["modules", "graphs", "files"]);

/** Lists go out an item to a line, so a dump of any size needs no giant string. */
function writeJson(input: unknown, indent: string, spread: boolean): void {
  const value = isContainer(input) && "toJSON" in input ? (input.toJSON as () => unknown)() : input;
  const isList = Array.isArray(value);
  if (isList ? !value.some(isContainer) : !isContainer(value) || !spread) {
    write(printable(JSON.stringify(value ?? null)));
    return;
  }
  let separator = isList ? "[" : "{";
  for (const [key, item] of isList ? value.entries() : Object.entries(value as object)) {
    write(`${separator}\n${indent}  ${isList ? "" : `${printable(JSON.stringify(key))}: `}`);
    writeJson(item, `${indent}  `, isList ? spread : SPREAD_KEYS.has(key as string));
    separator = ",";
  }
  write(separator === "," ? `\n${indent}${isList ? "]" : "}"}` : "{}");
}

export function printJson(value: unknown): void {
  writeJson(value, "", !Array.isArray(value));
  write("\n");
}

/** Columns of text. Those whose header starts with a space are aligned to the right; the last is not padded. */
export function printTable(header: string[], rows: string[][], indent = ""): void {
  const table = [header.map((title) => title.trim()), ...rows].map((row) => row.map(printable));
  const widths = header.map((_, column) =>
    table.reduce((widest, row) => Math.max(widest, Math.min(row[column].length, 60)), 0),
  );
  const pad = (cell: string, column: number): string =>
    header[column].startsWith(" ") ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  for (const row of table) write(`${indent}${row.map(pad).join("  ").trimEnd()}\n`);
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
