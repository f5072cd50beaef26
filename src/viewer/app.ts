import { cached } from "../base/collections.js";
import { info } from "../export/info.js";
import { address, go, onAddress } from "./address.js";
import type { Measure } from "./cost/measure.js";
import { showFileList } from "./files/file-list.js";
import { type Part, samePart } from "./files/open-model.js";
import { type Outcome, Workspace } from "./files/workspace.js";
import { Folds } from "./graph/folds.js";
import { GraphView } from "./graph/graph-view.js";
import { describeMiss, placeAfterRebuild } from "./queries.js";
import { sameItems } from "./same-items.js";
import { SearchBox } from "./search-box.js";
import { SegmentFlow } from "./segments/segment-flow.js";
import { showSegments } from "./segments/segment-strip.js";
import { ShaderView } from "./shader/shader-view.js";
import { heading } from "./ui/details.js";
import { byId, setChildren, setOptions } from "./ui/dom.js";
import { pageText, say } from "./ui/messages.js";
import type { View } from "./view.js";

const MOST_LISTED_PARTS = 10_000;

interface Shown {
  part: Part;
  view: View;
  flow: SegmentFlow;
  /** The source texts that it was made with. */
  texts: string[];
  /** The measure that it shows, and then all that it has. */
  costs?: Measure[];
  query: string;
  matches: string[];
}

/** Keeps the page in step with the address and the files. */
export class App {
  readonly workspace = new Workspace((outcome) => this.onFiles(outcome));
  private readonly searchBox = new SearchBox((text) => this.search(text)[0]);
  private readonly welcome = byId("view").children[0];
  private readonly chooser = byId<HTMLSelectElement>("part");
  /** By part, so that they outlast a rebuild of the file. */
  private readonly folds = new Map<string, Folds>();
  private shown?: Shown;

  constructor() {
    onAddress(() => this.render());
    this.chooser.addEventListener("change", () => {
      go({ ...this.workspace.parts[this.chooser.selectedIndex].address, at: undefined, q: undefined, cost: undefined });
    });
    this.render();
  }

  /** The first that agrees with what the address says. */
  private addressed(parts: Part[]): Part | undefined {
    const wanted = address();
    const fields = ["file", "module", "graph"] as const;
    return parts.find((part) => fields.every((field) => !wanted[field] || wanted[field] === part.address[field]));
  }

  private onFiles({ messages, parts, isTimed }: Outcome): void {
    const all = this.workspace.parts;
    const before = this.shown?.part;
    const wanted = address();
    const placed = (before || wanted.file || wanted.module) && this.addressed(all);
    // A rebuild of what is shown keeps the place, and so does a file for which a link or a reload has left one.
    const stays = placed && (parts.length === 0 || parts.includes(placed) || placed.owner !== before?.owner);
    const part = stays
      ? placed
      : (parts.find(({ owner, module }) => module.index === owner.file.module) ?? parts[0] ?? all[0]);
    if (isTimed && before && !samePart(part.address, before.address))
      messages.unshift({ text: `Those are the timings of ${part.label}, which is now shown.` });
    say("news", messages);
    showFileList(this.workspace);
    // A twin has the ids of the module that it has just been paired with.
    const keepsPlace = stays || !(before || wanted.file) || (!!before && part?.owner.debugFile === before.owner.file);
    const cost = isTimed && before && part.owner === before.owner ? undefined : wanted.cost;
    const isRebuilt = before && part === placed && part?.owner.file !== before.owner.file;
    const at = isRebuilt && wanted.at ? placeAfterRebuild(wanted.at, before.module, part.module) : wanted.at;
    if (!part) this.render();
    else go({ ...part.address, cost, at, ...(keepsPlace ? {} : { at: undefined, q: undefined }) }, keepsPlace);
  }

  private render(): void {
    const { parts } = this.workspace;
    const part = this.addressed(parts) ?? parts[0];
    setOptions(
      this.chooser,
      parts.slice(0, MOST_LISTED_PARTS).map(({ label }) => label),
      parts.indexOf(part),
    );
    this.chooser.hidden = parts.length < 2;
    byId("title").textContent = parts.length === 1 ? part.label : "";
    document.title = `${part ? `${part.label} · ` : ""}spirv-debuginfo`;
    if (part) this.renderPart(part, parts);
    else this.showWelcome();
  }

  private renderPart(part: Part, parts: Part[]): void {
    const shown = this.show(part);
    const { view } = shown;
    const { q = "", at, cost } = address();
    const measures = [...this.workspace.timesOf(part), ...view.ownMeasures];
    const chosen = measures.find(({ name }) => name === cost) ?? measures[0];
    if (!shown.costs || !sameItems(shown.costs, [chosen, ...measures])) {
      showSegments(shown.flow, (each) => this.workspace.timesOf(each)[0]);
      view.showCost(measures, chosen);
    }
    shown.costs = [chosen, ...measures];
    const isNewSearch = q !== shown.query;
    const matches = this.search(q);
    if (isNewSearch && at === undefined && matches.length > 0) go({ at: matches[0] }, true);
    else if (q !== "" && matches.length === 0) view.select(at, describeMiss(q, part, parts));
    else view.select(at, at ? heading("Not found", `The address asks for ${at}, which is not here.`) : undefined);
    this.searchBox.show(matches);
  }

  private search(query: string): string[] {
    const { shown } = this;
    if (shown && shown.query !== query) Object.assign(shown, { query, matches: shown.view.search(query) });
    return shown?.matches ?? [];
  }

  private show(part: Part): Shown {
    const { module, owner } = part;
    const sources = this.workspace.sourcesOf(part).texts;
    const texts = Array.from(sources.values(), ({ text }) => text);
    const { shown } = this;
    if (shown?.part === part && sameItems(texts, shown.texts)) return shown;

    const graph = part.graph && module.graphs.find(({ id }) => id === part.graph?.id);
    const flow = new SegmentFlow(part);
    const view = graph
      ? new GraphView(
          module,
          graph,
          cached(this.folds, part.label, () => new Folds()),
          flow,
        )
      : new ShaderView(module, (file) => sources.get(file)?.text ?? null);
    const main = byId("view");
    if (main.contains(document.activeElement)) main.focus();
    setChildren(main, [view.element]);
    const notes = [
      owner.model.partial && "the file is cut short, so this is partial",
      info(owner.model, [module]).modules[0].advice,
    ];
    say(
      "advice",
      notes.flatMap((note) => (note ? { text: pageText(note).replace(/^./, (first) => first.toUpperCase()) } : [])),
    );
    this.shown = { part, view, flow, texts, query: "", matches: [] };
    return this.shown;
  }

  private showWelcome(): void {
    const { file } = address();
    this.shown = undefined;
    byId("return").textContent = file ? `Open ${file} to return to your place in it.` : "";
    setChildren(byId("view"), [this.welcome]);
    say("advice", []);
    byId("segments").hidden = true;
    this.searchBox.show(undefined);
  }
}
