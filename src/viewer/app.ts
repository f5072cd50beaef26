import { messageOf } from "../base/errors.js";
import type { Graph, Model, SpirvModule } from "../index.js";
import { info, profile } from "../reports/index.js";
import { unpackModel } from "../worker/index.js";
import { byId, html } from "./dom.js";
import { GraphView } from "./graph-view.js";
import type { DecodeRequest } from "./preload.js";
import { ShaderView } from "./shader-view.js";
import { Costs, type View } from "./view.js";
import { inWorker } from "./worker-client.js";

/** One thing to show: a graph, or a module that has none. */
interface Part {
  module: SpirvModule;
  graph?: Graph;
}

function say(id: "error" | "notice", text: string): void {
  byId(id).textContent = text;
  byId(id).hidden = text === "";
}

export function showError(subject: string, error: unknown): void {
  say("error", `${subject}: ${messageOf(error).replace(/the option "(\w+)"/g, "the command's --$1")}`);
}

function partLabel({ module, graph }: Part): string {
  const graphName = graph && (graph.names[0] || graph.entryPoints[0] || `graph %${graph.id}`);
  return [`module ${module.index}`, module.name, graphName].filter(Boolean).join(" · ").slice(0, 200);
}

/** The page's state: which file is open, and which part of it is shown. */
export class App {
  view?: View;
  /** The last file that was opened, for a sidecar that follows it. */
  opened?: { name: string; request: DecodeRequest };
  private model?: Model;
  private parts: Part[] = [];
  private part?: Part;
  private costs = new Map<SpirvModule, Costs>();
  private work = new AbortController();

  /** True if it opened. */
  async open(name: string, request: DecodeRequest, moduleIndex?: number): Promise<boolean> {
    const signal = this.restart();
    const progress = byId<HTMLProgressElement>("progress");
    this.opened = { name, request };
    this.model = this.part = undefined;
    this.costs = new Map();
    this.showView(undefined);
    byId("file-name").textContent = name;
    byId("part").hidden = true;
    document.title = `${name} · spirv-debuginfo`;
    progress.removeAttribute("value");
    progress.hidden = false;
    try {
      const reply = await inWorker({ decode: request }, signal, ({ bytesRead, totalBytes }) => {
        if (totalBytes) progress.value = bytesRead / totalBytes;
      });
      progress.hidden = true;
      if (reply.model) this.showModel(unpackModel(reply.model), moduleIndex);
      return true;
    } catch (error) {
      if (this.opened.request !== request) return false;
      progress.hidden = true;
      showError(name, error);
      return false;
    }
  }

  showPart(position: number): void {
    const { model } = this;
    const part = this.parts[position];
    if (!model) return;
    const signal = this.restart();
    this.part = part;
    this.showView(part && (part.graph ? new GraphView(part.module, part.graph, signal) : new ShaderView(part.module)));
    const { advice, modules } = info(model, part ? [part.module] : []);
    const notes = [model.partial && "the file is cut short, so this is partial", advice, modules[0]?.advice];
    say(
      "notice",
      notes
        .filter(Boolean)
        .join("; ")
        .replace(/^./, (first) => first.toUpperCase()),
    );
    const costs = part && this.costs.get(part.module);
    if (costs) this.view?.showCosts(costs);
  }

  showTimings(name: string, bytes: Uint8Array, skip?: number): void {
    try {
      if (!this.part) throw new Error("open a .spv, .vgf or .pte first");
      const costs = new Costs(profile(this.part.module, bytes, { graph: this.part.graph?.id, skip }));
      this.costs.set(this.part.module, costs);
      this.view?.showCosts(costs);
      say("error", "");
    } catch (error) {
      showError(name, error);
    }
  }

  private restart(): AbortSignal {
    this.work.abort();
    this.work = new AbortController();
    return this.work.signal;
  }

  private showModel(model: Model, moduleIndex?: number): void {
    this.model = model;
    this.parts = model.modules.flatMap((module): Part[] =>
      module.graphs.length > 0 ? module.graphs.map((graph) => ({ module, graph })) : [{ module }],
    );
    const chooser = byId<HTMLSelectElement>("part");
    chooser.replaceChildren(...this.parts.slice(0, 10_000).map((part) => html("option", {}, partLabel(part))));
    chooser.hidden = this.parts.length < 2;
    chooser.selectedIndex = Math.max(
      this.parts.findIndex(({ module }) => module.index === moduleIndex),
      0,
    );
    this.showPart(chooser.selectedIndex);
  }

  private showView(view: View | undefined): void {
    this.view = view;
    byId("view").replaceChildren(...(view?.panes ?? [welcome]));
    byId<HTMLInputElement>("search").value = "";
    for (const id of ["search", "open-timings"]) byId<HTMLInputElement>(id).disabled = !view;
    say("error", "");
    say("notice", "");
  }
}

const welcome = byId("view").children[0];
