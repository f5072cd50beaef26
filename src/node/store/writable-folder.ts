// Every file is written whole under another name, and then renamed into place.
import { randomUUID } from "node:crypto";
import { type BigIntStats, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, posix, resolve } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { hasScheme, shownPath } from "../../base/addresses.js";
import { sameBytes } from "../../base/bytes.js";
import { SpirvError } from "../../base/errors.js";
import { isPacked, longestAt, type Parser } from "../../store/files.js";
import { LONGEST_LIST, MARKER, MARKER_TEXT, versionIn } from "../../store/format.js";
import type { WritableStore } from "../../store/writer.js";
import { flushToDisk, writeNewFile } from "../atomic-write.js";
import { accessFor, isPrivate } from "../file-access.js";
import { fileError } from "../files.js";
import { StoreFolder } from "./folder.js";
import { folderOf } from "./open.js";

const markerBytes = (): Uint8Array => new TextEncoder().encode(MARKER_TEXT);

/** An object or a text is as private as the file that it came from. */
export class WritableFolder extends StoreFolder implements WritableStore<BigIntStats | null> {
  private readonly temporary = `tmp/${randomUUID()}`;
  private readonly unflushed = new Set<string>();
  /** The texts that are known to be in place, and whether each is private. Many modules share them. */
  private readonly texts = new Map<string, boolean>();

  constructor(location: string, { creates = true, mendsMarker = false } = {}) {
    super(folderOf(location));
    if (hasScheme(this.location)) {
      const fault = `a store is written as a folder, not at ${shownPath(location)}: upload that afterwards`;
      throw new SpirvError("cannot-write", fault);
    }
    this.writing(() => {
      if (creates) this.makeRoot();
      const isOurs =
        mendsMarker && this.has("objects") && (this.has("keys") || this.has("catalog") || this.has("pages"));
      if (isOurs && !this.read(MARKER, LONGEST_LIST)?.bytes.length) this.put(MARKER, markerBytes());
      versionIn(this.location, this.read(MARKER, LONGEST_LIST)?.bytes ?? null);
      this.unflushed.add(this.pathOf(MARKER));
    });
  }

  get<T>(path: string, parse: Parser<T>): T | undefined {
    const bytes = this.contentsOf(path)?.bytes;
    return bytes && parse(bytes, path);
  }

  put(path: string, bytes: Uint8Array, madeFrom: BigIntStats | null = null): boolean {
    // A text that a public module shares must be readable too.
    const isOpenEnough = (wasPrivate: boolean): boolean => !wasPrivate || !madeFrom || isPrivate(madeFrom);
    const known = this.texts.get(path);
    if (known !== undefined && isOpenEnough(known)) return false;
    this.unflushed.add(this.pathOf(path));
    const isText = path.startsWith("texts/");
    const held = this.contentsOf(path);
    const isSame = !!held && sameBytes(held.bytes, bytes) && (!isText || isOpenEnough(isPrivate(held.stats)));
    if (isText) this.texts.set(path, isPrivate(isSame ? held.stats : madeFrom));
    if (isSame) return false;
    this.writing(() => {
      writeNewFile(this.placeFor(this.temporary), isPacked(path) ? gzipSync(bytes) : bytes, accessFor(null, madeFrom));
      renameSync(this.pathOf(this.temporary), this.placeFor(path));
    });
    return true;
  }

  /** Its folder goes too, once that is empty. */
  remove(path: string): void {
    const folder = posix.dirname(path);
    this.writing(() => this.has(folder) && rmSync(this.pathOf(path), { force: true }));
    try {
      rmdirSync(this.pathOf(folder));
      this.folders.delete(folder);
    } catch {}
  }

  /** A file that was there already is flushed too, since the job that wrote it may not have done so. */
  flush(): void {
    const folders = [...this.folders].map((folder) => this.pathOf(folder));
    this.writing(() => flushToDisk([...this.unflushed, ...folders]));
    this.unflushed.clear();
  }

  private makeRoot(): void {
    const first = mkdirSync(this.location, { recursive: true });
    for (let made = resolve(this.location); first && made.length >= resolve(first).length; made = dirname(made))
      this.unflushed.add(dirname(made));
    // The marker is the first thing that any writer puts outside tmp/, so it is looked for after the listing.
    if (readdirSync(this.location).every((name) => name === "tmp" || name === "lost+found" || name.startsWith(".")))
      this.put(MARKER, markerBytes());
  }

  private contentsOf(path: string): { bytes: Uint8Array; stats: BigIntStats } | null {
    const found = this.read(path, longestAt(path));
    try {
      return found && isPacked(path)
        ? { ...found, bytes: gunzipSync(found.bytes, { maxOutputLength: longestAt(path) }) }
        : found;
    } catch {
      return null;
    }
  }

  /** The full path, once its folder is there. */
  private placeFor(path: string): string {
    const folder = posix.dirname(path);
    if (!this.has(folder)) mkdirSync(this.pathOf(folder), { recursive: true });
    this.has(folder);
    return this.pathOf(path);
  }

  private writing(work: () => unknown): void {
    try {
      work();
    } catch (cause) {
      throw fileError("write", this.location, cause);
    }
  }
}
