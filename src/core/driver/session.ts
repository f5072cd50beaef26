import { type Limits, MemoryBudget, resolveLimits } from "../base/limits.js";
import { type FileSummary, scanFile } from "../containers/file.js";
import type { Context, FoundModule, FoundVgf } from "../containers/found.js";
import { Pacer } from "../io/pacing.js";
import { type Parse, Reader } from "../io/reader.js";
import type { Engine } from "../scan/engine.js";
import type { EngineName } from "../scan/kernel.js";
import { selectEngine } from "../scan/select-engine.js";
import type { KeepOptions, ReadOptions } from "./options.js";

/** A file, less its modules. */
export interface Summary extends FileSummary {
  engine: EngineName;
  vgfs: FoundVgf[];
}

/** One decode, less its I/O: what reading a stream and reading a whole buffer share. */
export class Session {
  readonly engine: Engine;
  readonly limits: Limits;
  readonly budget: MemoryBudget;
  readonly pacer: Pacer;
  /** The modules that have been scanned, and not yet handed on. */
  readonly found: FoundModule[] = [];
  /** It is whole once the file has been read. */
  readonly summary: Summary;

  constructor(
    readonly options: ReadOptions & KeepOptions,
    private readonly extras: Pick<Context, "createHasher" | "tables"> = {},
  ) {
    this.engine = selectEngine(options.engine);
    this.limits = resolveLimits(options.limits);
    this.budget = new MemoryBudget(this.limits);
    this.pacer = new Pacer(options.signal);
    this.summary = { container: "spv", partial: false, engine: this.engine.name, vgfs: [] };
  }

  /** Parses a file into `found` and `summary`. Of a gzipped one it reads only the start, and gives true. */
  *parse(reader: Reader, allowGzip: boolean): Parse<boolean> {
    const { engine, budget, options, summary } = this;
    const context = {
      reader,
      engine,
      budget,
      borrow: !options.copy,
      partial: !!options.partial,
      keepConstants: !!options.keepConstants,
      locateWeights: !!options.locateWeights,
      vgfs: summary.vgfs,
      tableEntries: 0,
      ...this.extras,
    };
    const file = yield* scanFile(context, (module) => this.found.push(module), allowGzip);
    if (file !== "gzip") Object.assign(summary, file, { partial: summary.partial || file.partial });
    return file === "gzip";
  }

  readerOf({ size, whole }: { size: number; whole?: Uint8Array }): Reader {
    return new Reader(this.budget, size, whole);
  }
}
