import { address, go } from "./address.js";
import { byId } from "./ui/dom.js";

const TYPING_MS = 90;

/** The search field, with its count and its steps through the matches. */
export class SearchBox {
  private readonly input = byId<HTMLInputElement>("search");
  private matches: string[] = [];
  private typing?: number;
  /** Whether the history has an entry for what is being typed. */
  private isMidSearch = false;

  /** `firstMatch` runs a search. */
  constructor(private readonly firstMatch: (text: string) => string | undefined) {
    const { input } = this;
    input.addEventListener("input", () => {
      clearTimeout(this.typing);
      this.typing = window.setTimeout(() => this.submit(), TYPING_MS);
    });
    input.addEventListener("blur", () => {
      if (this.typing !== undefined) this.submit();
      this.isMidSearch = false;
    });
    input.addEventListener("keydown", ({ key, shiftKey }) => {
      if (key !== "Enter") return;
      if (this.typing === undefined) this.step(shiftKey ? -1 : 1);
      else this.submit();
    });
    byId("previous").addEventListener("click", () => this.step(-1));
    byId("next").addEventListener("click", () => this.step(1));
    document.addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === input) return;
      event.preventDefault();
      input.focus();
      input.select();
    });
  }

  /** Shows the address's search. With no matches given, there is nothing to search. */
  show(matches: string[] | undefined): void {
    const { q = "", at = "" } = address();
    this.matches = matches ?? [];
    this.input.disabled = !matches;
    if (this.typing === undefined && this.input.value.trim() !== q) {
      this.input.value = q;
      this.isMidSearch = false;
    }
    const [position, count] = [this.matches.indexOf(at) + 1, this.matches.length].map((each) =>
      each.toLocaleString("en"),
    );
    const text = count === "0" ? "No match" : position === "0" ? `${count} found` : `${position} of ${count}`;
    byId("count").textContent = matches && q ? text : "";
    this.input.ariaInvalid = `${!!matches && q !== "" && count === "0"}`;
    for (const id of ["previous", "next"]) byId<HTMLButtonElement>(id).disabled = count === "0";
  }

  private submit(): void {
    clearTimeout(this.typing);
    this.typing = undefined;
    const q = this.input.value.trim();
    go(q === "" ? { q } : { q, at: this.firstMatch(q) }, this.isMidSearch);
    this.isMidSearch = q !== "";
  }

  private step(direction: 1 | -1): void {
    const { matches } = this;
    const position = matches.indexOf(address().at ?? "");
    if (matches.length === 0) return;
    go(
      { at: matches.at(position < 0 ? Math.min(direction, 0) : (position + direction) % matches.length) },
      position >= 0,
    );
  }
}
