import type { ContainerKind } from "../containers/found.js";
import type { Summary } from "../driver/session.js";
import type { EngineName } from "../scan/kernel.js";
import type { LookupModule } from "./module.js";

/** A decoded file. It holds only ordinary memory, so there is nothing to dispose of. */
export class LookupModel<Module extends LookupModule = LookupModule> {
  /** The kind of file. */
  readonly container: ContainerKind;
  /** In table order. Empty for a sound file that holds no SPIR-V. */
  readonly modules: Module[];
  /** Which scanner ran. */
  readonly engine: EngineName;
  /** The file was cut short, and `partial` was on. */
  readonly partial: boolean;

  /** @internal */
  constructor(summary: Summary, modules: Module[]) {
    this.container = summary.container;
    this.modules = modules.sort((a, b) => a.index - b.index);
    this.engine = summary.engine;
    this.partial = summary.partial;
  }
}
