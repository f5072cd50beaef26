// Which of the reference's tensors a layer's result can be. Names and order say; the values then choose among them.
import { distinct } from "../base/collections.js";
import type { Manifest, Tap } from "../probe/model/manifest.js";
import type { Reference } from "./tensors.js";

/** A convolution may be fused with a norm, an activation, a dropout and an identity. */
const MOST_FUSED = 4;
const MOST_NEIGHBOURS = 6;

export interface Candidates {
  /** By names and order, the result is one of these. */
  expected: string[];
  /** It may be one of these, but only good agreement would show it. */
  possible: string[];
}

const pathOf = (key: string): string => key.replace(/@\d+$/, "");
const parentOf = (key: string): string => pathOf(key).replace(/\.?[^.]*$/, "");

export class CandidateFinder {
  private readonly positions: Map<string, number>;
  /** Modules that the graph has no operator for, since they were fused, did nothing, or run on the CPU. */
  private readonly absent: Set<string>;
  /** Modules that are called several times, of which the reference kept one call. */
  private readonly overwritten: Set<string>;
  private readonly parents: Set<string>;

  constructor(
    { modules, taps }: Manifest,
    private readonly reference: Reference,
  ) {
    const { keys } = reference;
    const present = new Set([...modules, ...taps.map(({ key }) => key)]);
    this.positions = new Map(keys.map((key, at) => [key, at]));
    this.parents = new Set(reference.isRun ? [] : keys.map(parentOf));
    this.absent = new Set(keys.filter((key) => !present.has(key) && !this.parents.has(pathOf(key))));
    this.overwritten = new Set(modules.filter((key) => key !== pathOf(key) && !this.positions.has(key)).map(pathOf));
  }

  /** `inputKey` is what the tap's only input was matched with, if it has just one. */
  of(tap: Tap, inputKey: string | null): Candidates {
    const { key, role } = tap;
    const { isRun } = this.reference;
    const isHeld = (each: string): boolean => this.positions.has(each);
    const isOwn =
      isRun || role === "result" || role === "before a clamp" || (role === "perhaps" && !this.parents.has(pathOf(key)));
    const expected = isOwn && isHeld(key) ? [key, ...(this.parents.has(pathOf(key)) ? [] : this.absentAfter(key))] : [];
    if (role === "unnamed" && !isHeld(key) && inputKey !== null)
      expected.push(...this.absentAfter(inputKey).slice(0, 1));
    if (tap.isModelOutput && isHeld("")) expected.push("");
    const anchor = [key, pathOf(key), inputKey ?? ""].find((each) => each !== "" && isHeld(each));
    const own = role === "inside" ? [] : [key, pathOf(key)].filter(isHeld);
    const all = distinct([
      ...expected,
      ...own,
      ...(anchor === undefined || role === "inside" ? [] : this.neighboursOf(anchor)),
    ]);
    const isSure = (each: string): boolean => expected.includes(each) && !this.overwritten.has(each);
    return { expected: all.filter(isSure), possible: all.filter((each) => !isSure(each)) };
  }

  private absentAfter(key: string): string[] {
    const start = (this.positions.get(key) ?? 0) + 1;
    const following = this.reference.keys.slice(start, start + MOST_FUSED);
    const end = following.findIndex((each) => !this.absent.has(each));
    return end < 0 ? following : following.slice(0, end);
  }

  /** For a reference that was not saved in run order. */
  private neighboursOf(key: string): string[] {
    const distance = (each: string): number =>
      Math.abs((this.positions.get(each) ?? 0) - (this.positions.get(key) ?? 0));
    const siblings = [...this.absent].filter((each) => parentOf(each) === parentOf(key));
    return siblings.sort((a, b) => distance(a) - distance(b)).slice(0, MOST_NEIGHBOURS);
  }
}
