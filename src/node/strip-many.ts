// Strips a whole build. Most of its files are small, and cost more to open and to rename than to strip.
import { type BigIntStats, lstatSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { hasScheme } from "../core/base/addresses.js";
import { SpirvError } from "../core/base/errors.js";
import { Pacer } from "../core/io/pacing.js";
import { Passes } from "../core/scan/passes.js";
import { Stripping } from "../jobs/write/strip.js";
import type { StoreEntry } from "../symbols/store/entry.js";
import { expectPath, makeFolder, temporaryBeside, writeNewFile } from "./atomic-write.js";
import { type Access, accessFor } from "./file-access.js";
import { fileError, localPath } from "./files.js";
import { behindLinks } from "./same-file.js";
import { expectNoSidecarAt } from "./sidecar-guard.js";
import { SmallFiles } from "./small-files.js";
import type { StripTarget } from "./store/strip-target.js";
import { withTarget } from "./store/with-target.js";
import type { StripFileOptions, StripResult } from "./strip-file.js";
import { commonFolder, filesUnder, isFolder, isInside } from "./walk.js";

/** Options for `stripFiles`. */
export type StripFilesOptions = Omit<StripFileOptions, "onProgress" | "sidecar" | "name">;

export interface StripJob {
  file: string;
  output: string;
  /** Its path within the output folder. */
  name: string;
}

/** What became of one file. */
export interface StrippedFile extends StripResult {
  /** The input's path. */
  file: string;
  /** Where it was to be written. */
  output: string;
  /** Why it was not written. */
  error?: SpirvError;
}

/** With what it added to the store, which is listed once every file is done. */
export interface Outcome {
  result: StrippedFile;
  entries: StoreEntry[];
}

interface Stripped extends StripResult {
  bytes: Uint8Array;
  entries: StoreEntry[];
}

interface Waiting {
  result: StrippedFile;
  bytes: Uint8Array;
  access: Access | null;
  replacesInput: boolean;
}

const MOST_WAITING_BYTES = 2 ** 25;
const MOST_WAITING_FILES = 256;

/** A store holds the source, and the output folder is what gets shipped. */
function expectStoreOutside(folder: string, store: string): void {
  const path = localPath(store);
  if (hasScheme(path) || ![resolve, behindLinks].some((spelled) => isInside(spelled(path), spelled(folder)))) return;
  const fault = `the store ${store} is in the output folder ${folder}, so the source would be shipped with the files`;
  throw new SpirvError("cannot-write", `${fault}: put the store outside it`);
}

/** Paths are kept from the deepest folder that holds every input. What is already in the output folder is not an input. */
export function stripJobs(paths: string[], folder: string, { store, onWarning }: StripFilesOptions): StripJob[] {
  expectPath(folder);
  if (store !== undefined) expectStoreOutside(folder, store);
  const [root, target] = [commonFolder(paths), resolve(folder)];
  const realTarget = behindLinks(target);
  const isOutput = (file: string): boolean =>
    !isInside(root, target) && (isInside(resolve(file), target) || isInside(behindLinks(file), realTarget));
  const files = paths.flatMap((path) =>
    isFolder(path) ? filesUnder(path, { onWarning }).filter((file) => !isOutput(file)) : path,
  );
  const jobs = new Map(files.map((file) => [relative(root, file), file]));
  return Array.from(jobs, ([name, file]) => {
    const output = join(folder, name);
    const other = target === root || !isInside(join(target, name), root) ? undefined : jobs.get(relative(root, output));
    if (other !== undefined)
      throw new SpirvError(
        "cannot-write",
        `${output} would replace the input ${other}, so it needs a folder of its own`,
      );
    return { file, output, name };
  });
}

const failed = ({ file, output }: StripJob, cause: unknown): Outcome => ({
  result: {
    file,
    output,
    removedBytes: 0,
    keptReflection: false,
    wasStripped: false,
    error: fileError("read", file, cause),
  },
  entries: [],
});

/** Strips one file after another. Outputs wait until the store has their debug info. */
export class Stripper {
  private readonly folders = new Set<string>();
  private readonly files = new SmallFiles();
  private waiting: Waiting[] = [];
  private waitingBytes = 0;

  constructor(
    private readonly options: StripFilesOptions,
    readonly store: StripTarget | undefined,
  ) {}

  /**
   * Strips the jobs that `take` picks. The outcome is null for a file that needs `stripLarge`.
   * An abort stops it early, once what is waiting has been written.
   */
  async stripSmall(jobs: StripJob[], take: () => number | undefined): Promise<[at: number, Outcome | null][]> {
    const pacer = new Pacer();
    const outcomes: [number, Outcome | null][] = [];
    for (let at = take(); at !== undefined && !this.options.signal?.aborted; at = take()) {
      try {
        outcomes.push([at, await this.stripIfSmall(jobs[at])]);
      } catch (cause) {
        outcomes.push([at, failed(jobs[at], cause)]);
      }
      if (this.waiting.length >= MOST_WAITING_FILES || this.waitingBytes > MOST_WAITING_BYTES) this.writeWaiting();
      await pacer.breathe();
    }
    this.writeWaiting();
    return outcomes;
  }

  async stripLarge(job: StripJob): Promise<Outcome> {
    const { file, output, name } = job;
    try {
      const { stripInto } = await import("./strip-file.js");
      const { entries, ...result } = await stripInto(this.store, file, output, { ...this.options, name });
      return { result: { file, output, ...result }, entries };
    } catch (cause) {
      this.options.signal?.throwIfAborted();
      return failed(job, cause);
    }
  }

  /** Lists in the store what was stripped, by this and by any other thread. */
  list(outcomes: ({ entries: StoreEntry[] } | null)[]): void {
    const entries = outcomes.flatMap((outcome) => outcome?.entries ?? []);
    this.store?.list(entries);
  }

  private writeWaiting(): void {
    if (this.waiting.some(({ replacesInput }) => replacesInput)) this.store?.flush();
    else this.store?.confirm();
    for (const { result, bytes, access, replacesInput } of this.waiting) {
      const temporary = temporaryBeside(result.output);
      try {
        writeNewFile(temporary, bytes, access, replacesInput);
        renameSync(temporary, result.output);
      } catch (cause) {
        rmSync(temporary, { force: true });
        Object.assign(result, { removedBytes: 0, error: fileError("write", result.output, cause) });
      }
    }
    this.waiting = [];
    this.waitingBytes = 0;
  }

  /** Null for what needs `stripFile`'s care: a large, gzipped or text file, or an output that is a link. */
  private async stripIfSmall({ file, output, name }: StripJob): Promise<Outcome | null> {
    const { options } = this;
    const small = this.files.read(file);
    // A missing input must not leave a folder behind.
    if (!small) statSync(file);
    if (!this.folders.has(dirname(output))) makeFolder(dirname(output));
    this.folders.add(dirname(output));
    const replaced = lstatSync(output, { bigint: true, throwIfNoEntry: false });
    if (!small || output.endsWith(".gz") || (replaced && !replaced.isFile())) return null;
    if (replaced && !options.force) expectNoSidecarAt(output, true);
    const { stats } = small;
    const { bytes, entries, ...facts } =
      this.stripBare(small.bytes) ?? (await this.stripDecoded(small.bytes, name, stats));
    const result = { file, output, ...facts };
    this.waiting.push({
      result,
      bytes,
      access: accessFor(replaced ?? null, stats),
      replacesInput: replaced?.ino === stats.ino,
    });
    this.waitingBytes += bytes.length;
    return { result, entries };
  }

  /** With no store to describe it to, a bare module need not be decoded. Null for any other file. */
  private stripBare(original: Uint8Array): Stripped | null {
    const passes = !this.store && Passes.ofBare(original, this.options);
    if (!passes) return null;
    const stripping = new Stripping(passes, { reflection: this.options.reflection, keeps: false });
    const { bytes } = stripping.finish(false);
    const removedBytes = original.length - bytes.length;
    return { bytes, entries: [], removedBytes, keptReflection: stripping.keepsReflection, wasStripped: false };
  }

  private async stripDecoded(original: Uint8Array, name: string, stats: BigIntStats): Promise<Stripped> {
    const { options, store } = this;
    const { joinPieces, openBytes } = await import("../jobs/write/pieces.js");
    const { planStrip } = await import("../jobs/write/strip-plan.js");
    const opened = openBytes(original, options);
    const plan = planStrip(opened, options, store?.earlier);
    const { pieces, removedBytes, keptReflection, wasStripped } = plan;
    const entries = store?.add(plan, name, stats) ?? [];
    return { bytes: joinPieces(opened, pieces), entries, removedBytes, keptReflection, wasStripped };
  }
}

/** `stripSmall` may use other threads. It gives an outcome for each job, or null for one that it leaves to this thread. */
export async function stripAll(
  jobs: StripJob[],
  options: StripFilesOptions,
  stripSmall: (stripper: Stripper) => Promise<(Outcome | null)[]>,
): Promise<StrippedFile[]> {
  return withTarget(options, async (store) => {
    const stripper = new Stripper(options, store);
    const outcomes = await stripSmall(stripper);
    try {
      options.signal?.throwIfAborted();
      for (const [at, job] of jobs.entries()) outcomes[at] ??= await stripper.stripLarge(job);
    } finally {
      stripper.list(outcomes);
    }
    return outcomes.flatMap((outcome) => outcome?.result ?? []);
  });
}

/** Strips files, and those under folders, into `folder` at the same relative paths. A bad file does not stop the rest. */
export async function stripFiles(
  paths: string[],
  folder: string,
  options: StripFilesOptions = {},
): Promise<StrippedFile[]> {
  const jobs = stripJobs(paths, folder, options);
  const order = jobs.keys();
  return stripAll(jobs, options, async (stripper) =>
    (await stripper.stripSmall(jobs, () => order.next().value)).map(([, outcome]) => outcome),
  );
}
