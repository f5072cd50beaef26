// Strips a whole build. Most of its files are small, and cost more to open and to rename than to strip.
import { type BigIntStats, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { SpirvError } from "../base/errors.js";
import { formatOf } from "../containers/formats.js";
import { Pacer } from "../io/pacing.js";
import { joinPieces, openBytes } from "../write/pieces.js";
import { planStrip } from "../write/plans.js";
import { temporaryBeside, writeNewFile } from "./atomic-write.js";
import { type Access, accessFor } from "./file-access.js";
import { fileError } from "./files.js";
import { expectNoSidecarAt } from "./sidecar-file.js";
import { addStripped, StoreWriter } from "./store-writer.js";
import { commonFolder, filesUnder, isFolder, isInside } from "./walk.js";
import { stripFile, type WriteFileOptions } from "./write-files.js";

/** Options for `stripFiles`. */
export interface StripFilesOptions extends Omit<WriteFileOptions, "onProgress"> {
  /** The folder of a symbol store to add the stripped modules to, with what is removed. */
  store?: string;
  /** Replace a sidecar that lies where an output is to go. */
  force?: boolean;
}

export interface StripJob {
  file: string;
  output: string;
  /** Its path within the output folder. */
  name: string;
}

/** What became of one file. */
export interface StrippedFile {
  /** The input's path. */
  file: string;
  /** Where it was to be written. */
  output: string;
  /** How much smaller its modules are; 0 after an error. */
  removedBytes: number;
  /** Why it was not written. */
  error?: SpirvError;
}

interface Waiting {
  result: StrippedFile;
  bytes: Uint8Array;
  access: Access | null;
}

const LARGEST_QUICK_FILE = 2 ** 22;
const MOST_WAITING_BYTES = 2 ** 25;

/** Paths are kept from the deepest folder that holds every input. What is already in the output folder is not an input. */
export function stripJobs(paths: string[], folder: string): StripJob[] {
  const [root, target] = [commonFolder(paths), resolve(folder)];
  const isOutput = (file: string): boolean => !isInside(root, target) && isInside(resolve(file), target);
  const files = paths.flatMap((path) => (isFolder(path) ? filesUnder(path).filter((file) => !isOutput(file)) : path));
  const jobs = new Map(files.map((file) => [relative(root, file), file]));
  return Array.from(jobs, ([name, file]) => {
    const output = join(folder, name);
    const other = target === root ? undefined : jobs.get(relative(root, output));
    if (other !== undefined)
      throw new SpirvError(
        "cannot-write",
        `${output} would replace the input ${other}, so it needs a folder of its own`,
      );
    return { file, output, name };
  });
}

/** Strips one file after another. Outputs wait until the store has their debug info. */
export class Stripper {
  private readonly writer?: StoreWriter;
  private readonly folders = new Set<string>();
  private waiting: Waiting[] = [];
  private waitingBytes = 0;

  constructor(private readonly options: StripFilesOptions) {
    if (options.store !== undefined) this.writer = new StoreWriter(options.store);
  }

  /** The result is final only after `finish`. Null for a file that needs `stripLarge`. */
  stripIfSmall(job: StripJob): StrippedFile | null {
    const { file, output } = job;
    const result: StrippedFile = { file, output, removedBytes: 0 };
    try {
      const stats = statSync(file, { bigint: true });
      this.makeFolder(dirname(output));
      if (!this.stripQuickly(job, stats, result)) return null;
    } catch (cause) {
      result.error = fileError("read", file, cause);
    }
    if (this.writer?.isPageFull || this.waitingBytes > MOST_WAITING_BYTES) this.finish();
    return result;
  }

  async stripLarge({ file, output, name }: StripJob): Promise<StrippedFile> {
    try {
      return { file, output, removedBytes: (await stripFile(file, output, { ...this.options, name })).removedBytes };
    } catch (cause) {
      this.options.signal?.throwIfAborted();
      return { file, output, removedBytes: 0, error: fileError("read", file, cause) };
    }
  }

  finish(): void {
    this.writer?.commit();
    for (const { result, bytes, access } of this.waiting) {
      const temporary = temporaryBeside(result.output);
      try {
        writeNewFile(temporary, bytes, access);
        renameSync(temporary, result.output);
      } catch (cause) {
        rmSync(temporary, { force: true });
        Object.assign(result, { removedBytes: 0, error: fileError("write", result.output, cause) });
      }
    }
    this.waiting = [];
    this.waitingBytes = 0;
  }

  /** False for what needs `stripFile`'s care: a large, gzipped or text file, a link, or a file that replaces itself. */
  private stripQuickly({ file, output, name }: StripJob, stats: BigIntStats, result: StrippedFile): boolean {
    const replaced = lstatSync(output, { bigint: true, throwIfNoEntry: false });
    const isPlain = stats.isFile() && stats.size <= LARGEST_QUICK_FILE && !output.endsWith(".gz");
    if (!isPlain || (replaced && (!replaced.isFile() || replaced.ino === stats.ino))) return false;
    const stored = readFileSync(file);
    if (!formatOf(stored)) return false;
    if (replaced && !this.options.force) expectNoSidecarAt(output, true);
    const opened = openBytes(stored, this.options);
    const plan = planStrip(opened, this.options);
    if (this.writer) addStripped(this.writer, opened, plan, name, stats);
    const bytes = joinPieces(opened, plan.pieces);
    this.waiting.push({ result, bytes, access: accessFor(replaced ?? null, stats) });
    this.waitingBytes += bytes.length;
    result.removedBytes = plan.removedBytes;
    return true;
  }

  private makeFolder(folder: string): void {
    try {
      if (!this.folders.has(folder)) mkdirSync(folder, { recursive: true });
      this.folders.add(folder);
    } catch (cause) {
      throw fileError("write", folder, cause);
    }
  }
}

/** Strips files, and those under folders, into `folder` at the same relative paths. A bad file does not stop the rest. */
export async function stripFiles(
  paths: string[],
  folder: string,
  options: StripFilesOptions = {},
): Promise<StrippedFile[]> {
  const jobs = stripJobs(paths, folder);
  const [stripper, pacer] = [new Stripper(options), new Pacer(options.signal)];
  const results: StrippedFile[] = [];
  for (const job of jobs) {
    results.push(stripper.stripIfSmall(job) ?? (await stripper.stripLarge(job)));
    await pacer.breathe();
  }
  stripper.finish();
  return results;
}
