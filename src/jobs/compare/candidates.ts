// Which of the reference's tensors a layer's result can be. Names and order say; the values then choose among them.
import { distinct } from "../../core/base/collections.js";
import type { Manifest, Tap } from "../probe/model/manifest.js";
import { isCurveOf } from "./activations.js";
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
const callOf = (key: string): string => key.slice(pathOf(key).length);
const parentOf = (key: string): string => pathOf(key).replace(/\.?[^.]*$/, "");

export class CandidateFinder {
  private readonly positions: Map<string, number>;
  /** Modules that the graph has no operator for, since they were fused, did nothing, or run on the CPU. */
  private readonly absent: Set<string>;
  /** Modules that are called several times, of which the reference kept one call. */
  private readonly overwritten: Set<string>;
  private readonly parents: Set<string>;
  private readonly hasGaps: boolean;

  constructor(
    { modules, taps }: Manifest,
    private readonly reference: Reference,
  ) {
    const { keys } = reference;
    const present = new Set([...modules, ...taps.map(({ key }) => key)]);
    this.positions = new Map(keys.map((key, at) => [key, at]));
    this.parents = new Set(reference.isRun ? [] : keys.map(parentOf));
    this.absent = new Set(keys.filter((key) => !present.has(key) && !this.parents.has(pathOf(key))));
    this.hasGaps = modules.some((key) => !this.positions.has(key) && !this.positions.has(pathOf(key)));
    this.overwritten = new Set(modules.filter((key) => key !== pathOf(key) && !this.positions.has(key)).map(pathOf));
  }

  /** Whether only some kinds of module were saved, so that one which was fused with a layer may be missing. */
  get isPartial(): boolean {
    return !this.reference.isRun && this.absent.size === 0 && this.hasGaps;
  }

  /** `inputKey` is what the tap's only input was matched with, if it has just one. */
  async of(tap: Tap, inputKey: string | null): Promise<Candidates> {
    const { key, role } = tap;
    const isHeld = (each: string): boolean => this.positions.has(each);
    const isLeaf = !this.parents.has(pathOf(key));
    const isOwn =
      this.reference.isRun || role === "result" || role === "before a clamp" || (role === "perhaps" && isLeaf);
    const named = isOwn && isHeld(key) ? [key, ...(isLeaf ? await this.fusedWith(key) : [])] : [];
    if (role === "unnamed" && !isHeld(key) && inputKey !== null) named.push(...(await this.curveAfter(inputKey)));
    const expected = [
      ...(this.overwritten.has(pathOf(key)) ? [] : named),
      ...(tap.isModelOutput && isHeld("") ? [""] : []),
    ];
    if (role === "inside") return { expected, possible: named.filter((each) => !expected.includes(each)) };

    const anchor = [key, pathOf(key), inputKey ?? ""].find((each) => each !== "" && isHeld(each));
    const others =
      anchor !== undefined
        ? [anchor, ...this.neighboursOf(anchor)]
        : role === "unnamed"
          ? [...this.absent].slice(0, MOST_NEIGHBOURS)
          : [];
    return {
      expected,
      possible: distinct([...named, ...others]).filter((each) => !expected.includes(each) && each !== inputKey),
    };
  }

  /** The absent modules after one, up to the first activation that needs an operator of its own. */
  private async fusedWith(key: string): Promise<string[]> {
    const following = this.absentAfter(key);
    let before = following.length > 0 ? await this.reference.read(key) : undefined;
    for (const [at, each] of following.entries()) {
      const after = await this.reference.read(each);
      if (before && isCurveOf(before.values, after.values)) return following.slice(0, at);
      before = after;
    }
    return following;
  }

  /** That activation, which a lookup table stands for; or, where the values do not show one, the next absent module. */
  private async curveAfter(key: string): Promise<string[]> {
    const following = this.absentAfter(key);
    const at = (await this.fusedWith(key)).length;
    return at < following.length ? [following[at]] : following.slice(0, 1);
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
    const siblings = [...this.absent].filter(
      (each) => parentOf(each) === parentOf(key) && callOf(each) === callOf(key),
    );
    return siblings.sort((a, b) => distance(a) - distance(b)).slice(0, MOST_NEIGHBOURS);
  }
}
