import { type Limits, MemoryBudget, resolveLimits } from "../base/limits.js";
import { type FileSummary, scanFile } from "../containers/file.js";
import type { FoundModule } from "../containers/found.js";
import { type Parse, Reader } from "../io/reader.js";
import { SpirvModule } from "../model/module.js";
import type { Engine } from "../scan/engine.js";
import { selectEngine } from "../scan/select-engine.js";
import { createModuleHasher } from "../symbols/hash.js";
import { matchingEntry, restoreModule } from "../symbols/restore.js";
import { parseSidecar, type SidecarEntry } from "../symbols/sidecar.js";
import type { DecodeOptions } from "./options.js";

/** One decode, less its I/O: what the synchronous and asynchronous drivers share. */
export class Session {
  readonly engine: Engine;
  readonly limits: Limits;
  private readonly budget: MemoryBudget;
  private readonly ready: SpirvModule[] = [];
  private sidecar?: SidecarEntry[];

  constructor(private readonly options: DecodeOptions) {
    this.engine = selectEngine(options.engine);
    this.limits = resolveLimits(options.limits);
    this.budget = new MemoryBudget(this.limits);
  }

  useSidecar(bytes: Uint8Array): void {
    this.sidecar = parseSidecar(bytes);
  }

  start(
    size: number,
    whole: Uint8Array | undefined,
    allowGzip: boolean,
  ): { reader: Reader; parser: Parse<FileSummary | "gzip"> } {
    const { engine, budget, options } = this;
    const reader = new Reader(budget, size, whole);
    const createHasher = this.sidecar && createModuleHasher;
    const context = {
      reader,
      engine,
      budget,
      borrow: !options.copy,
      partial: !!options.partial,
      keepConstants: !!options.keepConstants,
      tableEntries: 0,
      createHasher,
    };
    return { reader, parser: scanFile(context, (found) => this.add(found), allowGzip) };
  }

  get hasModules(): boolean {
    return this.ready.length > 0;
  }

  /** The modules found since the last call. */
  takeModules(): SpirvModule[] {
    return this.ready.splice(0);
  }

  private add(found: FoundModule): void {
    if (this.sidecar) found.data = restoreModule(found, matchingEntry(this.sidecar, found), this.engine, this.budget);
    this.ready.push(new SpirvModule(found, this.limits.nesting));
  }
}
