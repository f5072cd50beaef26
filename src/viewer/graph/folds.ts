import { ancestorsOf, type Group, type Item } from "./tree.js";

/** A graph of no more nodes opens with nothing folded. */
const SMALL_GRAPH = 16;

/** Which groups are open. Those that open only to show the selection close again when it moves on. */
export class Folds {
  private readonly chosen = new Map<string, boolean>();
  private revealed = new Set<Group>();
  private allOpen?: boolean;

  isOpen(group: Group, leafCount: number): boolean {
    // A group that is most of the model would make an overview of one box.
    const byDefault = (this.allOpen ?? leafCount <= SMALL_GRAPH) || group.end - group.first > leafCount / 2;
    return this.revealed.has(group) || (this.chosen.get(group.place) ?? byDefault);
  }

  reveal(selected: Item | undefined): void {
    this.revealed = new Set(ancestorsOf(selected));
  }

  /** Once the user works in the picture, what is open there stays open. */
  keep(): void {
    for (const group of this.revealed) this.chosen.set(group.place, true);
  }

  set(group: Group, isOpen: boolean): void {
    this.chosen.set(group.place, isOpen);
  }

  setAll(isOpen: boolean): void {
    this.chosen.clear();
    this.allOpen = isOpen;
  }
}
