import { isSidecar } from "../../core/containers/mix-ups.js";
import { info } from "../../jobs/export/info.js";
import { parseSidecar } from "../../symbols/sidecar/sidecar.js";
import { failure, keptForModule, type Message } from "../ui/messages.js";
import { bytesOf, hasSameContents, type InputFile, isDropped } from "./input-file.js";
import { OpenModel, type Part } from "./open-model.js";
import { decodeInWorker } from "./worker-client.js";

/** The files of modules, and the sidecars and twins that give them their debug info. */
export class Models {
  private models: OpenModel[] = [];
  /** The latest first. */
  private sidecars: InputFile[] = [];

  /** A debug twin has none of its own: it shows as the module that it was paired with. */
  get parts(): Part[] {
    const twins = new Set(this.models.map(({ debugFile }) => debugFile));
    return this.models.filter(({ file }) => !twins.has(file)).flatMap(({ parts }) => parts);
  }

  get files(): InputFile[] {
    return [...this.models.map(({ file }) => file), ...this.sidecars];
  }

  list(): [file: InputFile, status: string][] {
    return this.files.map((file) => {
      const uses = this.takersOf(file).map((model) => `debug info of ${model.file.name}`);
      return [file, uses.join(", ") || (file.role === "model" ? "modules" : "sidecar, not in use")];
    });
  }

  /** Gives the model that it takes the place of. One that came in the same `batch`, or with a program's run, stays. */
  async take(file: InputFile, batch: InputFile[], freeName: () => string): Promise<OpenModel | undefined> {
    const model = await decodeInWorker({ file });
    if (model.modules.length === 0) throw new Error(info(model).advice ?? "");
    let opened = new OpenModel(file, model);
    let replaced: OpenModel | undefined;
    for (const other of this.models.filter((each) => each.file.name === file.name)) {
      // A twin often has the shipped file's name, in another folder.
      const [shipped, twin] = opened.mayHaveTwin(other) ? [opened, other] : [other, opened];
      if (isDropped(file) && shipped.mayHaveTwin(twin) && (await shipped.pairWith(twin.file))) continue;
      if (batch.includes(other.file) || file.shader)
        opened = new OpenModel(Object.assign(file, { name: freeName() }), model);
      else {
        this.forget((each) => each === other.file);
        replaced = other;
      }
    }
    this.models.push(opened);
    return replaced;
  }

  /** False if it cannot be told, since the page lacks the weights of a model that the command saved in it. */
  async differs(earlier: OpenModel, file: InputFile): Promise<boolean> {
    if (isDropped(earlier.file)) return !(await hasSameContents(earlier.file, file));
    const before = await earlier.hash().catch(() => undefined);
    return !!before && before !== (await this.models.find((each) => each.file === file)?.hash());
  }

  reopen({ file, bare }: OpenModel, name: string): void {
    this.models.push(new OpenModel({ ...file, name, path: name }, bare));
  }

  async takeSidecar(file: InputFile): Promise<void> {
    const bytes = await bytesOf(file);
    // A damaged one is refused now, since it might never be tried.
    if (isSidecar(bytes)) parseSidecar(bytes);
    this.sidecars.unshift(file);
  }

  forget(isGone: (file: InputFile) => boolean): void {
    this.models = this.models.filter(({ file }) => !isGone(file));
    this.sidecars = this.sidecars.filter((file) => !isGone(file));
    for (const model of this.models) if (model.debugFile && isGone(model.debugFile)) model.unpair();
  }

  async pair(): Promise<void> {
    // A program may have hundreds of shaders, and none is another's twin.
    const given = this.models.filter(({ file }) => !file.shader);
    for (const model of given) {
      const twins = given.filter((other) => model.mayHaveTwin(other)).map(({ file }) => file);
      for (const file of [...this.sidecars, ...twins]) if (await model.pairWith(file)) break;
    }
  }

  /** Why each of some sidecars is not in use. */
  messages(isWanted: (file: InputFile) => boolean): Message[] {
    const idle = this.sidecars.filter((file) => isWanted(file) && this.takersOf(file).length === 0);
    return idle.map((file) => {
      const reason = this.models.findLast(({ refused }) => refused.has(file))?.refused.get(file);
      return reason ? failure(file.name, reason) : keptForModule(file.name);
    });
  }

  private takersOf(file: InputFile): OpenModel[] {
    return this.models.filter(({ debugFile }) => debugFile === file);
  }
}
