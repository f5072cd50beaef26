import { type Address, address, go, link, onAddress } from "./address.js";
import { showFileList } from "./files/file-list.js";
import { type OpenModel, type Part, samePart } from "./files/open-model.js";
import { type Outcome, Workspace } from "./files/workspace.js";
import { Stage } from "./stage.js";
import { byId, html, setOptions } from "./ui/dom.js";
import { say } from "./ui/messages.js";

const MOST_LISTED_PARTS = 10_000;
const MOST_OFFERED_PARTS = 12;
const PART_FIELDS = ["file", "module", "graph"] as const;

/** "module 2 of model.pte". */
function partText({ file, module, graph }: Address): string {
  return [graph && `graph ${graph}`, module && `module ${module}`, file].filter(Boolean).join(" of ");
}

/** Chooses what is shown, from the address and the files. */
export class App {
  readonly workspace = new Workspace((outcome) => this.onFiles(outcome));
  private readonly stage = new Stage(this.workspace);
  private readonly welcome = byId("view").children[0];
  private readonly chooser = byId<HTMLSelectElement>("part");
  private readonly comparer = byId<HTMLSelectElement>("compare");
  private hadParts = false;

  constructor() {
    onAddress((isAsked) => this.render(isAsked));
    this.chooser.addEventListener("change", () => {
      go({ ...this.workspace.parts[this.chooser.selectedIndex].address, at: undefined, q: undefined, cost: undefined });
    });
    this.comparer.addEventListener("change", () => {
      const { part } = this.stage;
      if (part) this.workspace.compare(part.owner, this.comparable(part)[this.comparer.selectedIndex - 1]);
    });
    this.render(false);
  }

  /** The first that agrees with what the address says. */
  private addressed(parts: Part[]): Part | undefined {
    const wanted = address();
    return parts.find((part) => PART_FIELDS.every((field) => !wanted[field] || wanted[field] === part.address[field]));
  }

  /** The other open models. */
  private comparable(part: Part | undefined): OpenModel[] {
    const others = this.workspace.parts.filter(({ graph, owner }) => graph && part?.graph && owner !== part.owner);
    return [...new Set(others.map(({ owner }) => owner))];
  }

  private onFiles(outcome: Outcome): void {
    const { messages } = outcome;
    const [before, wanted] = [this.stage.part, address()];
    const next = this.addressAfter(outcome);
    const timed = outcome.isTimed && before && next && !samePart(next.change, before.address) && outcome.parts[0];
    if (timed) messages.unshift({ text: `Those are the timings of ${timed.label}, which is now shown.` });
    if (!before && wanted.file && next && next.change.file !== wanted.file)
      messages.unshift({ text: `The address asked for ${wanted.file}, which is not open.` });
    this.hadParts = this.workspace.parts.length > 0;
    say("news", messages);
    showFileList(this.workspace);
    if (next) go(next.change, next.keepsPlace);
    else this.render(false);
  }

  /** Undefined where nothing that is open can be shown. */
  private addressAfter({
    parts,
    isTimed,
    opening,
    isPreloaded,
  }: Outcome): { change: Address; keepsPlace: boolean } | undefined {
    const all = this.workspace.parts;
    const [before, wanted] = [this.stage.part, address()];
    const isNamed = PART_FIELDS.some((field) => wanted[field]);
    const placed = (before || isNamed) && this.addressed(all);
    const hasItsFile = !wanted.file || all.some(({ address }) => address.file === wanted.file);
    if (!before && isNamed && !placed && ((hasItsFile && !this.hadParts) || parts.length === 0)) return undefined;
    // What the command gives is new at each change, and must not move the user.
    if (opening && !(isPreloaded && (before || isNamed || wanted.at || wanted.q))) {
      const isSame = !opening.at && !!before && samePart(opening, before.address);
      return {
        change: isSame ? { cost: opening.cost ?? wanted.cost } : { q: undefined, ...opening },
        keepsPlace: !before || isSame,
      };
    }
    // A rebuild of what is shown keeps the place, and so does a file for which a link or a reload has left one.
    const stays = placed && (parts.length === 0 || parts.includes(placed) || placed.owner !== before?.owner);
    const part = stays
      ? placed
      : (parts.find(({ owner, module }) => module.index === owner.file.module) ?? parts[0] ?? all[0]);
    if (!part) return undefined;
    // A twin has the ids of the module that it has just been paired with.
    const keepsPlace = !!stays || !(before || isNamed) || (!!before && part.owner.debugFile === before.owner.file);
    const cost = isTimed && before && part.owner === before.owner ? undefined : wanted.cost;
    return { change: { ...part.address, cost, ...(keepsPlace ? {} : { at: undefined, q: undefined }) }, keepsPlace };
  }

  private render(isAsked: boolean): void {
    const { parts } = this.workspace;
    const part = this.addressed(parts);
    const others = this.comparable(part).map(({ file }) => file.name);
    setOptions(
      this.chooser,
      parts.slice(0, MOST_LISTED_PARTS).map(({ label }) => label),
      part ? parts.indexOf(part) : -1,
    );
    setOptions(this.comparer, ["Compare with…", ...others], 0);
    this.chooser.hidden = parts.length < 2;
    this.comparer.hidden = others.length === 0;
    byId("title").textContent = part && parts.length === 1 ? part.label : "";
    document.title = `${part ? `${part.label} · ` : ""}spirv-debuginfo`;
    if (part) this.stage.show(part, isAsked);
    else if (parts.length > 0) this.stage.showInstead(this.notOpen(parts));
    else {
      const { file } = address();
      this.stage.showInstead(this.welcome);
      byId("return").textContent = file ? `Open ${file} to return to your place in it.` : "";
    }
  }

  private notOpen(parts: Part[]): HTMLElement {
    const offered = parts.slice(0, MOST_OFFERED_PARTS);
    return html(
      "div",
      { class: "welcome" },
      html("h2", {}, "Not open"),
      html("p", {}, `The address asks for ${partText(address())}, which is not open. Drop its file here, or go to:`),
      ...offered.map((part) => html("p", {}, link(part.label, { ...part.address, at: undefined, q: undefined }))),
    );
  }
}
