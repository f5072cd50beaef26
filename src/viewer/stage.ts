import { cached } from "../core/base/collections.js";
import { counterFunction } from "../jobs/probe/shader/marks.js";
import { HIDDEN_COPIES, mayHideCopies } from "../jobs/profile/executions.js";
import { mix } from "../jobs/symbolize/fingerprints.js";
import { debugInfoAdvice } from "../jobs/text/advice.js";
import { parseQuery } from "../model/find/query.js";
import type { SpirvModule } from "../model/module.js";
import { type Address, address, amend } from "./address.js";
import { GIVE_BY_DROPPING } from "./files/input-file.js";
import type { Part } from "./files/open-model.js";
import type { Workspace } from "./files/workspace.js";
import { Folds } from "./graph/folds.js";
import { GraphView } from "./graph/graph-view.js";
import { describeMiss } from "./queries.js";
import type { ShaderRun } from "./runs/shader-runs.js";
import { sameItems } from "./same-items.js";
import { SearchBox } from "./search-box.js";
import { SegmentFlow } from "./segments/segment-flow.js";
import { showSegments } from "./segments/segment-strip.js";
import { ShaderView } from "./shader/shader-view.js";
import { heading } from "./ui/details.js";
import { byId, setChildren } from "./ui/dom.js";
import { keepFocus } from "./ui/focus.js";
import { type Message, say } from "./ui/messages.js";
import type { View } from "./view.js";

/** Each holds on to its module. */
const MOST_VISITS = 50;

interface Visit {
  part: Part;
  view: View;
  flow: SegmentFlow;
  /** It differs whenever a line or an id may mean something else. */
  build: string;
  /** The source texts that it was made with. */
  texts: string[];
  /** What its overlays were made of. */
  overlaid: unknown[];
  query: string;
  matches: string[];
  /** The address that it last showed. */
  place: Address;
  /** Whether a rebuild has taken its selection away. */
  isGone: boolean;
}

function keepLatest<T>(kept: Map<string, T>, key: string, value: T): void {
  kept.delete(key);
  kept.set(key, value);
  for (const oldest of [...kept.keys()].slice(0, -MOST_VISITS)) kept.delete(oldest);
}

function buildOf({ code }: SpirvModule): string {
  let hash = 0;
  for (let row = 0; row < code.count; row++) hash = code.words(row).reduce(mix, hash);
  return `${code.count} ${hash}`;
}

const isSamePlace = (a: Address, b: Address): boolean =>
  (["at", "q", "cost", "by"] as const).every((field) => (a[field] ?? "") === (b[field] ?? ""));

/** What limits the view of a part. */
function adviceOn({ module, graph, owner: { model } }: Part, run: ShaderRun | undefined): Message[] {
  const notes = [
    !graph && counterFunction(module.code) && mayHideCopies(module) && HIDDEN_COPIES,
    model.partial && "the file is cut short, so this is partial",
    debugInfoAdvice(module, model.container, GIVE_BY_DROPPING),
  ];
  return [
    ...(run?.warnings.map((text) => ({ text, isError: true })) ?? []),
    ...notes.flatMap((note) => (note ? { text: note.replace(/^./, (first) => first.toUpperCase()) } : [])),
  ];
}

/** Shows a part at the address. The user's place in each outlasts a rebuild, and a visit to another. */
export class Stage {
  private readonly searchBox = new SearchBox((text) => this.search(text)[0]);
  private readonly folds = new Map<string, Folds>();
  /** By label, the latest last. */
  private readonly visits = new Map<string, Visit>();
  private shown?: Visit;

  constructor(private readonly workspace: Workspace) {}

  get part(): Part | undefined {
    return this.shown?.part;
  }

  show(part: Part, isAsked: boolean): void {
    const refocus = keepFocus(byId("view"));
    const [left, earlier] = [this.shown, this.visits.get(part.label)];
    left?.view.noteScroll();
    const shown = this.open(part);
    const isBack = !!earlier && earlier !== left && !address().at && !address().q;
    if (isBack) amend({ ...earlier.place, cost: address().cost ?? earlier.place.cost, by: address().by });
    const staysPut = !!earlier && isSamePlace(address(), earlier.place) && (!isAsked || earlier !== left);
    shown.isGone = staysPut && earlier.isGone;
    this.follow(shown, earlier);

    this.overlay(shown);
    this.select(shown, staysPut, isAsked);
    if (staysPut) shown.view.scrollLike(earlier.view);
    shown.place = address();
    refocus();
  }

  showInstead(element: Element): void {
    this.shown?.view.noteScroll();
    this.shown = undefined;
    setChildren(byId("view"), [element]);
    say("advice", []);
    byId("segments").hidden = true;
    this.searchBox.show(undefined);
  }

  private overlay(shown: Visit): void {
    const { workspace } = this;
    const { part, view } = shown;
    const { cost, by } = address();
    const comparisons = workspace.runs.ofModels.findingsOf(part.owner);
    const own = comparisons.filter(({ parts }) => parts.includes(part));
    const lenses = [...workspace.timesOf(part), ...own, ...view.ownMeasures];
    const chosen = lenses.find(({ name }) => name === cost) ?? lenses[0];
    const shaderRuns = workspace.runs.ofShaders.all;
    const run = shaderRuns.find((each) => each.part === part);
    const overlaid = [chosen, by, run, ...lenses, ...comparisons];
    if (sameItems(shown.overlaid, overlaid)) return;
    shown.overlaid = overlaid;
    showSegments(shown.flow, (each) => workspace.timesOf(each)[0]);
    view.show({ lenses, chosen, by, comparisons, run, shaderRuns });
    say("advice", adviceOn(part, run));
  }

  /**
   * Only the latest selection is followed into a new build. An address from an earlier build leads to that selection,
   * since its own line or id may now be another.
   */
  private follow(shown: Visit, earlier: Visit | undefined): void {
    const { at, build = shown.build } = address();
    if (at && earlier && build !== shown.build) {
      const latest = earlier.place.at;
      const isRebuilt = earlier.build !== shown.build;
      amend({ at: latest && isRebuilt ? shown.view.follow(latest, earlier.view) : latest });
      shown.isGone = latest ? !address().at : earlier.isGone;
    }
    amend({ build: shown.build });
  }

  private select(shown: Visit, staysPut: boolean, isAsked: boolean): void {
    const { view, part } = shown;
    const gone = shown.isGone ? heading("Gone", "What was selected is not in this build.") : undefined;
    const isNewSearch = !staysPut && (address().q ?? "") !== shown.query;
    this.resolve(view);
    const { q = "" } = address();
    const matches = this.search(q);
    if (isNewSearch && !gone && !address().at && matches.length > 0) amend({ at: matches[0] });
    const { at } = address();
    const missing = at ? heading("Not found", `The address asks for ${at}, which is not here.`) : gone;
    view.select(
      at,
      q !== "" && matches.length === 0 && !gone ? describeMiss(q, part, this.workspace.parts) : missing,
      isAsked,
    );
    this.searchBox.show(matches);
  }

  /** The address takes whatever search takes. What could mean several things becomes the search, which shows that. */
  private resolve(view: View): void {
    const { at } = address();
    if (!at) return;
    const place = view.placeFor(at);
    // A bare number is also searched for as text.
    const text = parseQuery(at).kind === "id" ? at.replace(/^%?/, "%") : at;
    const [first] = place ? [] : this.search(text);
    if (first) amend({ at: first, q: text });
    else if (place && place !== at) amend({ at: place });
  }

  private search(query: string): string[] {
    const { shown } = this;
    if (shown && shown.query !== query) Object.assign(shown, { query, matches: shown.view.search(query) });
    return shown?.matches ?? [];
  }

  private open(part: Part): Visit {
    const { module, label } = part;
    const sources = this.workspace.sources.of(part).texts;
    const texts = Array.from(sources.values(), ({ text }) => text);
    if (this.shown?.part === part && sameItems(texts, this.shown.texts)) return this.shown;

    const graph = part.graph && module.graphs.find(({ id }) => id === part.graph?.id);
    const flow = new SegmentFlow(part);
    const view = graph
      ? new GraphView(
          module,
          graph,
          cached(this.folds, label, () => new Folds()),
          flow,
        )
      : new ShaderView(module, (file) => sources.get(file)?.text ?? null);
    setChildren(byId("view"), [view.element]);
    this.shown = {
      part,
      view,
      flow,
      build: buildOf(module),
      texts,
      overlaid: [],
      query: "",
      matches: [],
      place: {},
      isGone: false,
    };
    keepLatest(this.visits, label, this.shown);
    return this.shown;
  }
}
