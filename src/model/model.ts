import type { ContainerKind, FoundVgf, Step } from "../core/containers/found.js";
import type { EngineName } from "../core/scan/kernel.js";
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

/** A model, less its modules. */
export interface Summary extends Pick<Model, "container" | "engine" | "partial"> {
  vgfs: FoundVgf[];
  steps?: Step[] | null;
}

/** A decoded file. It holds only ordinary memory, so there is nothing to dispose of. */
export class Model {
  /** The kind of file. */
  readonly container: ContainerKind;
  /** In table order. Empty for a sound file that holds no SPIR-V. */
  readonly modules: SpirvModule[];
  /** Which scanner ran. */
  readonly engine: EngineName;
  /** The file was cut short, and `partial` was on. */
  readonly partial: boolean;
  /** What a `.pte` runs, in order: its CPU operators and its delegates. Null for another file, or if they cannot be read. */
  readonly steps: Step[] | null;
  readonly #vgfs: FoundVgf[];

  /** @internal */
  constructor(summary: Summary, modules: SpirvModule[]) {
    this.container = summary.container;
    this.modules = modules.sort((a, b) => a.index - b.index);
    this.engine = summary.engine;
    this.partial = summary.partial;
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
