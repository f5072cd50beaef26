// Output goes straight to the descriptors: making process.stdout costs more than decoding most files.

import { writeSync } from "node:fs";
import { withoutSecrets } from "../core/base/addresses.js";
import { printable } from "../jobs/text/printable.js";
import { clearProgress } from "./progress.js";

const FLUSH_AT = 65536;
const WIDEST_COLUMN = 60;
let pending = "";
let closed = false;

/** Whether the reader has left. The command still runs to its end, since its exit status is part of its answer. */
export function isOutputClosed(): boolean {
  return closed;
}

/** Writes all of the bytes, waiting out a full pipe. */
function writeFully(descriptor: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written, Math.min(bytes.length - written, 2 ** 30));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
}

/** The caller may overwrite `bytes` afterwards. */
export function writeBytes(bytes: Uint8Array, descriptor = 1): void {
  if (closed && descriptor === 1) return;
  const onError = (error: unknown): void => {
    if (!["EPIPE", "ECONNRESET", "EOF"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    closed ||= descriptor === 1;
  };
  try {
    if (process.platform === "win32") {
      // Only the stream knows how to put Unicode on a Windows console.
      const stream = descriptor === 1 ? process.stdout : process.stderr;
      if (stream.listenerCount("error") === 0) stream.on("error", onError);
      stream.write(Buffer.from(bytes));
    } else writeFully(descriptor, bytes);
  } catch (error) {
    onError(error);
  }
}

export function flush(): void {
  clearProgress();
  const text = pending;
  pending = "";
  if (text !== "") writeBytes(Buffer.from(text));
}

/** For text that is already safe, and has its own line ends. */
export function write(text: string): void {
  if (closed) return;
  pending += text;
  if (pending.length >= FLUSH_AT) flush();
}

/** As `write`. It makes no more pieces once the reader has gone. */
export function writeEach(pieces: Iterable<string>, ending = ""): void {
  for (const piece of pieces) {
    if (closed) return;
    write(piece + ending);
  }
}

/** One line. Whatever a module put in it stays text. */
export function print(line = ""): void {
  write(`${printable(line)}\n`);
}

export function warn(line: string): void {
  flush();
  writeBytes(Buffer.from(`spirv-debuginfo: ${printable(withoutSecrets(line))}\n`), 2);
}

const isContainer = (value: unknown): value is object => typeof value === "object" && value !== null;
const SPREAD_KEYS = new Set(["modules", "graphs", "files"]);

/** Lists go out an item to a line, so a dump of any size needs no giant string. */
function writeJson(input: unknown, indent: string, spread: boolean): void {
  const value = isContainer(input) && "toJSON" in input ? (input.toJSON as () => unknown)() : input;
  if (Array.isArray(value) && value.some(isContainer)) {
    let separator = "[";
    for (const item of value) {
      if (closed) return;
      write(`${separator}\n${indent}  `);
      writeJson(item, `${indent}  `, spread);
      separator = ",";
    }
    write(separator === "," ? `\n${indent}]` : "[]");
    return;
  }
  if (Array.isArray(value) || !isContainer(value) || !spread) {
    write(printable(JSON.stringify(value ?? null)));
    return;
  }
  let separator = "{";
  for (const [key, item] of Object.entries(value)) {
    write(`${separator}\n${indent}  ${printable(JSON.stringify(key))}: `);
    writeJson(item, `${indent}  `, SPREAD_KEYS.has(key));
    separator = ",";
  }
  write(separator === "," ? `\n${indent}}` : "{}");
}

export function printJson(value: unknown): void {
  writeJson(value, "", !Array.isArray(value));
  write("\n");
}

/** Columns of text. Those whose header starts with a space are aligned to the right; the last is not padded. */
export function printTable(header: string[], rows: string[][], indent = ""): void {
  const table = [header.map((title) => title.trim()), ...rows].map((row) => row.map(printable));
  const widths = header.map((_, column) =>
    table.reduce((widest, row) => Math.max(widest, Math.min(row[column].length, WIDEST_COLUMN)), 0),
  );
  const pad = (cell: string, column: number): string =>
    header[column].startsWith(" ") ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  for (const row of table) write(`${indent}${row.map(pad).join("  ").trimEnd()}\n`);
}

/** A `warn` that says each thing only once. */
export function warnerOnce(): (line: string) => void {
  const warned = new Set<string>();
  return (line) => {
    if (!warned.has(line)) warn(line);
    warned.add(line);
  };
}
