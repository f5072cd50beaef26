import type { ContainerKind } from "../containers/found.js";
import type { EngineName } from "../kernels/kernel.js";
import type { ModuleJson, SpirvModule } from "./module.js";

/** A file as `dump --json` prints it. */
export interface ModelJson {
  /** The kind of file. */
  container: ContainerKind;
  /** Whether it was cut short. */
  partial: boolean;
  /** In table order. */
  modules: ModuleJson[];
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

  /** @internal */
  constructor(summary: Pick<Model, "container" | "engine" | "partial">, modules: SpirvModule[]) {
    this.container = summary.container;
    this.modules = modules.sort((a, b) => a.index - b.index);
    this.engine = summary.engine;
    this.partial = summary.partial;
  }

  /** What `dump --json` prints. */
  toJSON(): ModelJson {
    return { container: this.container, partial: this.partial, modules: this.modules.map((module) => module.toJSON()) };
  }
}
