import { type Limits, MemoryBudget, resolveLimits } from "../base/limits.js";
import { type FileSummary, scanFile } from "../containers/file.js";
import type { FoundModule, FoundVgf } from "../containers/found.js";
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
  readonly vgfs: FoundVgf[] = [];
  private readonly budget: MemoryBudget;
  private readonly ready: SpirvModule[] = [];
  /** Modules that were found before the sidecar had arrived. */
  private readonly waiting: FoundModule[] = [];
  private sidecar?: SidecarEntry[];

  constructor(private readonly options: DecodeOptions) {
    this.engine = selectEngine(options.engine);
    this.limits = resolveLimits(options.limits);
    this.budget = new MemoryBudget(this.limits);
  }

  useSidecar(bytes: Uint8Array): void {
    this.sidecar = parseSidecar(bytes).entries;
    for (const found of this.waiting.splice(0)) this.add(found);
  }

  start(
    size: number,
    whole: Uint8Array | undefined,
    allowGzip: boolean,
  ): { reader: Reader; parser: Parse<FileSummary | "gzip"> } {
    const { engine, budget, options } = this;
    const reader = new Reader(budget, size, whole);
    const createHasher = options.sidecar ? createModuleHasher : undefined;
    const context = {
      reader,
      engine,
      budget,
      borrow: !options.copy,
      partial: !!options.partial,
      keepConstants: !!options.keepConstants,
      locateWeights: !!options.locateWeights,
      vgfs: this.vgfs,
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
    if (this.options.sidecar && !this.sidecar) {
      this.waiting.push(found);
      return;
    }
    const entry = this.sidecar && matchingEntry(this.sidecar, found);
    if (entry) found.data = restoreModule(found, entry, this.engine, this.budget);
    this.ready.push(new SpirvModule(found, this.limits.nesting));
  }
}
