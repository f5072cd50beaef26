import { distinct, groupBy } from "../../core/base/collections.js";
import { type Child, html } from "./dom.js";
import { ShortNames } from "./short-names.js";
import { ShortPaths } from "./short-paths.js";

const CHARACTER_WIDTH = 6.9;
const SHORTEST_WORTH_DROPPING = 4;

/** The longest path that most names start with. A model's head and tail often lie outside it. */
export function commonStart(names: string[]): string {
  for (let [start, sharing] = ["", names]; ; ) {
    const byNext = groupBy(sharing, (name) => /^[^./;]*[./](?=.)/.exec(name.slice(start.length))?.[0] ?? null);
    const most = [...byNext].find(([, each]) => each.length > Math.max((2 * names.length) / 3, 1));
    if (!most) return start.length < SHORTEST_WORTH_DROPPING ? "" : start;
    [start, sharing] = [start + most[0], most[1]];
  }
}

/** A table's names, fitted to their column. If any is too long, what most of them start with moves to the heading. */
export class NameColumn {
  private room = Infinity;
  private names?: string[];
  private start = "";
  private shortener?: ShortNames | ShortPaths;

  /** `allNames` does not depend on a search, so that one does not change how a name is spelled. */
  constructor(
    private readonly allNames: () => string[],
    private readonly arePaths = false,
  ) {}

  resize(pixels: number): void {
    this.room = Math.max(pixels / CHARACTER_WIDTH, 16);
    this.names ??= distinct(this.allNames());
    const start = !this.arePaths && this.names.some(({ length }) => length > this.room) ? commonStart(this.names) : "";
    if (start !== this.start) [this.start, this.shortener] = [start, undefined];
  }

  heading(noun: string): Child[] {
    const { start } = this;
    return [noun, start && html("span", { class: "faint start", title: `… stands for ${start}` }, ` ${start}…`)];
  }

  /** Several are a cost that covers them all. */
  of(names: string[]): string {
    const { room } = this;
    if (names.length > 2) return `${this.shorten(names[0], room - 9)} + ${names.length - 1} more`;
    return names.map((name) => this.shorten(name, names.length > 1 ? room / 2 - 1 : room)).join(" + ");
  }

  private trimmed(name: string): string {
    return this.start && name.startsWith(this.start) ? `…${name.slice(this.start.length)}` : name;
  }

  private shorten(whole: string, length: number): string {
    const name = this.trimmed(whole);
    if (name.length <= length) return name;
    this.shortener ??= new (this.arePaths ? ShortPaths : ShortNames)(
      this.names?.map((each) => this.trimmed(each)) ?? [],
    );
    return this.shortener.of(name, length);
  }
}
