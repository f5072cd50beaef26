import type { GraphOutline } from "../../core/graph/types.js";
import { nameText } from "../../jobs/text/describe.js";
import { hasLocations } from "../../model/debug-info.js";
import type { Model } from "../../model/model.js";
import type { SpirvModule } from "../../model/module.js";
import { graphOutlines } from "../../model/summaries.js";
import type { Address } from "../address.js";
import type { InputFile } from "./input-file.js";
import { decodeInWorker, hashInWorker } from "./worker-client.js";

/** One thing to show: a graph, or a module that has none. */
export interface Part {
  owner: OpenModel;
  module: SpirvModule;
  graph?: GraphOutline;
  label: string;
  address: Address;
}

export function samePart(a: Address, b: Address): boolean {
  return a.file === b.file && a.module === b.module && a.graph === b.graph;
}

/** A file of modules, with the debug info that another file gave it. */
export class OpenModel {
  model: Model;
  parts: Part[];
  /** Its sidecar or debug twin. */
  debugFile?: InputFile;
  /** Why each of these is not. */
  readonly refused = new Map<InputFile, unknown>();
  /** How many of its own modules lack debug info. */
  private readonly lacking: number;
  /** Stripping leaves this as it was. */
  private readonly outline: string;
  private hashed?: Promise<string>;

  constructor(
    readonly file: InputFile,
    readonly bare: Model,
  ) {
    this.model = bare;
    this.parts = this.findParts();
    this.lacking = bare.modules.filter((module) => !hasLocations(module)).length;
    this.outline = bare.modules.map(({ code }) => code.bodies.length).join();
  }

  /** A rebuild after a change to a comment has the same code too, so a twin must have debug info that this lacks. */
  mayHaveTwin(other: OpenModel): boolean {
    return other.lacking < this.lacking && other.outline === this.outline;
  }

  /** It takes the whole file, so only a run asks for it. */
  hash(): Promise<string> {
    this.hashed ??= this.file.hash ? Promise.resolve(this.file.hash) : hashInWorker(this.file);
    return this.hashed;
  }

  /** True if it has, or now takes, that file's debug info. It gives up what it has only for a file of the same name. */
  async pairWith(sidecar: InputFile): Promise<boolean> {
    const isRival = !this.debugFile || (this.debugFile !== sidecar && this.debugFile.path === sidecar.path);
    if (!isRival || this.refused.has(sidecar)) return this.debugFile === sidecar;
    try {
      this.use(await decodeInWorker({ file: this.file, sidecar }), sidecar);
    } catch (error) {
      this.refused.set(sidecar, error);
    }
    return this.debugFile === sidecar;
  }

  unpair(): void {
    this.use(this.bare, undefined);
  }

  private use(model: Model, debugFile: InputFile | undefined): void {
    this.model = model;
    this.debugFile = debugFile;
    this.parts = this.findParts();
  }

  private findParts(): Part[] {
    const { modules } = this.model;
    return modules.flatMap((module) => {
      const graphs = graphOutlines(module);
      return (graphs.length > 0 ? graphs : [undefined]).map((graph) => {
        const graphName = graph && (graph.entryPoints[0] || nameText(graph.names[0] ?? "") || `graph %${graph.id}`);
        const names = [
          this.file.name,
          modules.length > 1 && `module ${module.index}${module.name ? ` (${module.name})` : ""}`,
          graphs.length > 1 && graphName,
        ];
        const address = {
          file: this.file.name,
          module: `${module.index}`,
          graph: graphs.length > 1 ? `${graph?.id}` : undefined,
        };
        return { owner: this, module, graph, address, label: names.filter(Boolean).join(" · ") };
      });
    });
  }
}
