import { type Limits, MemoryBudget, resolveLimits } from "../../core/base/limits.js";
import { type FileSummary, scanFile } from "../../core/containers/file.js";
import type { FoundModule, FoundVgf, Hasher } from "../../core/containers/found.js";
import { type Parse, Reader } from "../../core/io/reader.js";
import type { Engine } from "../../core/scan/engine.js";
import type { ModuleData } from "../../core/scan/module-data.js";
import { selectEngine } from "../../core/scan/select-engine.js";
import { createModuleHasher } from "../../symbols/sidecar/hash.js";
import { SpirvModule } from "../module.js";
import type { DecodeOptions } from "./options.js";

/** Gives a stripped module with its debug info put back. */
export type Restorer = (found: FoundModule, engine: Engine, budget: MemoryBudget) => ModuleData;

/** One decode, less its I/O: what the synchronous and asynchronous drivers share. */
export class Session {
  readonly engine: Engine;
  readonly limits: Limits;
  readonly vgfs: FoundVgf[] = [];
  readonly budget: MemoryBudget;
  createHasher?: () => Hasher;
  private readonly ready: SpirvModule[] = [];
  /** Modules that were found before the sidecar had arrived. */
  private readonly waiting: FoundModule[] = [];
  private expectsSidecar = false;
  private restore?: Restorer;

  constructor(private readonly options: DecodeOptions) {
    this.engine = selectEngine(options.engine);
    this.limits = resolveLimits(options.limits);
    this.budget = new MemoryBudget(this.limits);
  }

  /** From now on modules are hashed, and wait for `useSidecar`. */
  expectSidecar(): void {
    this.createHasher ??= createModuleHasher;
    this.expectsSidecar = true;
  }

  useSidecar(restore: Restorer): void {
    this.restore = restore;
    for (const found of this.waiting.splice(0)) this.add(found);
  }

  start(
    size: number,
    whole: Uint8Array | undefined,
    allowGzip: boolean,
  ): { reader: Reader; parser: Parse<FileSummary | "gzip"> } {
    const { engine, budget, options, createHasher } = this;
    const reader = new Reader(budget, size, whole);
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
    found.modified = this.options.modified;
    if (this.expectsSidecar && !this.restore) {
      this.waiting.push(found);
      return;
    }
    if (this.restore) found.data = this.restore(found, this.engine, this.budget);
    this.ready.push(new SpirvModule(found, this.limits.nesting));
  }
}
