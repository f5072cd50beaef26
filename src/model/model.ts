import type { ContainerKind, FoundVgf, Step } from "../core/containers/found.js";
import type { Summary } from "../core/driver/session.js";
import { LookupModel } from "../core/lookup/model.js";
import type { ModuleJson, SpirvModule } from "./module.js";

/** A file as `JSON.stringify` gives it. */
export interface ModelJson {
  /** The kind of file. */
  container: ContainerKind;
  /** Whether it was cut short. */
  partial: boolean;
  /** In table order. */
  modules: ModuleJson[];
}

/** A decoded file. It holds only ordinary memory, so there is nothing to dispose of. */
export class Model extends LookupModel<SpirvModule> {
  /** What a `.pte` runs, in order: its CPU operators and its delegates. Null for another file, or if they cannot be read. */
  readonly steps: Step[] | null;
  readonly #vgfs: FoundVgf[];

  /** @internal */
  constructor(summary: Summary, modules: SpirvModule[]) {
    super(summary, modules);
    this.steps = summary.steps ?? null;
    this.#vgfs = summary.vgfs;
  }

  /** @internal */
  get vgfs(): FoundVgf[] {
    return this.#vgfs;
  }

  /** Its debug info, as plain data. */
  toJSON(): ModelJson {
    return { container: this.container, partial: this.partial, modules: this.modules.map((module) => module.toJSON()) };
  }
}
