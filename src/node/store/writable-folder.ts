// Every file is written whole under another name, and then renamed into place.

import { randomUUID } from "node:crypto";
import { type BigIntStats, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, posix } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { hasScheme, shownPath } from "../../core/base/addresses.js";
import { sameBytes } from "../../core/base/bytes.js";
import { SpirvError } from "../../core/base/errors.js";
import { isPacked, longestAt, type Parser } from "../../symbols/store/files.js";
import { LONGEST_LIST, MARKER, markerBytes, saysComplete, versionIn } from "../../symbols/store/format.js";
import type { WritableStore } from "../../symbols/store/writer.js";
import { flushToDisk, makeFolder, writeNewFile } from "../atomic-write.js";
import { accessFor, isPrivate } from "../file-access.js";
import { fileError, localPath } from "../files.js";
import { statsOf } from "../same-file.js";
import { StoreFolder } from "./folder.js";
import { type Purpose, Turn, type WaitOptions } from "./turns.js";

interface Opening extends WaitOptions {
  purpose: Purpose;
  /** Writes the marker again if it has been lost from what is plainly a store. */
  mendsMarker?: boolean;
}

/** An object, a text or a page is as private as the file that it came from. */
export class WritableFolder extends StoreFolder implements WritableStore<BigIntStats | null> {
  private readonly temporary = `tmp/${randomUUID()}`;
  private readonly unflushed = new Set<string>();
  /** The texts that are known to be in place, and whether each is private. Many modules share them. */
  private readonly texts = new Map<string, boolean>();

  /** For another thread of a job that has its turn. A job starts with `WritableFolder.inTurn`. */
  constructor(
    location: string,
    public turn?: Turn,
  ) {
    super(localPath(location));
    if (hasScheme(this.location)) {
      const fault = `a store is written as a folder, not at ${shownPath(location)}: upload that afterwards`;
      throw new SpirvError("cannot-write", fault);
    }
    this.unflushed.add(this.pathOf(MARKER));
  }

  /** Waits until no job is at work on the store that this one would clash with, and keeps such jobs out during `work`. */
  static async inTurn<T>(
    location: string,
    opening: Opening,
    work: (folder: WritableFolder) => T | Promise<T>,
  ): Promise<T> {
    const folder = new WritableFolder(location);
    const turn = await folder.begin(opening).catch((cause) => {
      opening.signal?.throwIfAborted();
      throw fileError("write", folder.location, cause);
    });
    folder.turn = turn;
    try {
      // Other jobs may add to copies of this folder, and then no copy's indexes have all that the bucket will.
      if (opening.purpose === "adding" && saysComplete(folder.marker())) folder.put(MARKER, markerBytes());
      return await work(folder);
    } finally {
      turn.end();
    }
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
    const isText = path.startsWith("texts/");
    const held = this.contentsOf(path);
    const isSame = !!held && sameBytes(held.bytes, bytes) && (!isText || isOpenEnough(isPrivate(held.stats)));
    if (!isSame) this.writing(() => this.replace(path, isPacked(path) ? gzipSync(bytes) : bytes, madeFrom));
    // Only now, since the write may have failed, and the next module with this text must then try again.
    if (isText) this.texts.set(path, isPrivate(isSame ? held.stats : madeFrom));
    this.unflushed.add(this.pathOf(path));
    return !isSame;
  }

  privacyOf(paths: string[]): BigIntStats | null {
    return paths.map((path) => statsOf(this.pathOf(path))).find(isPrivate) ?? null;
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
    this.turn?.confirm();
  }

  private async begin(opening: Opening): Promise<Turn> {
    if (opening.purpose === "adding") this.makeRoot();
    const isOurs = (): boolean => this.has("objects") && ["keys", "catalog", "pages"].some((name) => this.has(name));
    if (opening.mendsMarker && isOurs() && !this.marker()?.length) this.put(MARKER, markerBytes());
    versionIn(this.location, this.marker());
    return Turn.take(dirname(this.placeFor(this.temporary)), opening.purpose, opening);
  }

  private replace(path: string, bytes: Uint8Array, madeFrom: BigIntStats | null): void {
    const [temporary, target] = [this.placeFor(this.temporary), this.placeFor(path)];
    writeNewFile(temporary, bytes, accessFor(null, madeFrom));
    try {
      renameSync(temporary, target);
    } catch (error) {
      rmSync(temporary, { force: true });
      throw error;
    }
  }

  private marker(): Uint8Array | null {
    return this.read(MARKER, LONGEST_LIST)?.bytes ?? null;
  }

  private makeRoot(): void {
    for (const made of makeFolder(this.location)) this.unflushed.add(dirname(made));
    // The marker is the first thing that any writer puts outside tmp/, so it is looked for after the listing.
    if (readdirSync(this.location).every((name) => name === "tmp" || name === "lost+found" || name.startsWith(".")))
      this.put(MARKER, markerBytes());
  }

  private contentsOf(path: string): { bytes: Uint8Array; stats: BigIntStats } | null {
    this.turn?.keep();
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
    if (!this.has(folder)) makeFolder(this.pathOf(folder));
    this.has(folder);
    return this.pathOf(path);
  }

  private writing(work: () => unknown): void {
    this.turn?.keep();
    try {
      work();
    } catch (cause) {
      throw fileError("write", this.location, cause);
    }
  }
}
