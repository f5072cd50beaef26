import type { BigIntStats } from "node:fs";
import { buildNameOf, factsOf, storedName } from "../../jobs/store/new-entries.js";
import type { EarlierEntries, StripPlan } from "../../jobs/write/strip-plan.js";
import { bareSidecar, parseSidecar } from "../../symbols/sidecar/sidecar.js";
import type { StoreEntry } from "../../symbols/store/entry.js";
import type { BuildName } from "../../symbols/store/format.js";
import { addEntry, addToBuild, ownSidecar } from "../../symbols/store/writer.js";
import { Turn, type WaitOptions } from "./turns.js";
import { WritableFolder } from "./writable-folder.js";

/** The store that `strip` keeps debug info in, and the build that it lists it under. */
export class StripTarget {
  private constructor(
    private readonly folder: WritableFolder,
    private readonly build: BuildName,
  ) {}

  static inTurn<T>(
    store: string,
    options: WaitOptions & { build?: string },
    work: (target: StripTarget) => Promise<T>,
  ): Promise<T> {
    const build = buildNameOf(options.build);
    return WritableFolder.inTurn(store, { ...options, purpose: "adding" }, (folder) =>
      work(new StripTarget(folder, build)),
    );
  }

  /** For another thread of the same job, which is given this one's `turnPath`. It adds, and lists nothing. */
  static sharing(store: string, turnPath: string): StripTarget {
    return new StripTarget(new WritableFolder(store, new Turn(turnPath)), null);
  }

  get turnPath(): string | undefined {
    return this.folder.turn?.path;
  }

  /** What it holds of the modules that were stripped into it before. */
  readonly earlier: EarlierEntries = ({ debugId }, hash) => {
    const sidecar = debugId && ownSidecar(this.folder, Buffer.from(hash()).toString("hex"));
    return sidecar ? parseSidecar(sidecar).entries : [];
  };

  /** Adds each module of a file as a plan strips it. The entries are not yet listed. */
  add(plan: StripPlan, path: string, madeFrom: BigIntStats | null): StoreEntry[] {
    const isShared = (name: string | null): boolean => plan.modules.filter((each) => each.name === name).length > 1;
    return plan.modules.map(({ bytes, name, described, debugId, entry }, index) => {
      const facts = {
        ...factsOf(bytes, described, debugId),
        names: [storedName(path, isShared(name) ? `${index}/${name}` : name)],
      };
      return addEntry(this.folder, { module: bytes, sidecar: bareSidecar(entry()) }, facts, madeFrom);
    });
  }

  list(entries: StoreEntry[]): void {
    this.confirm();
    addToBuild(this.folder, this.build, entries);
  }

  /** Throws unless all that was added is still there. */
  confirm(): void {
    this.folder.turn?.confirm();
  }

  flush(): void {
    this.folder.flush();
  }
}
