import type { FoundModule } from "../containers/found.js";
import { expectWords, type ModuleData } from "../scan/module-data.js";
import type { Location } from "./location.js";
import { Locator } from "./locator.js";

/**
 * One SPIR-V module, which says where its instructions came from. No query throws on damaged debug info.
 * @group Start here
 */
export class LookupModule {
  /** Counts the SPIR-V modules of the file from 0, in table order. */
  readonly index: number;
  /** Its name in the VGF's module table; null for a bare module. */
  readonly name: string | null;
  /** Where the module lies in the file. */
  readonly offset: number;
  /** Its length, without any zero padding. */
  readonly byteLength: number;
  /** The header's claim that every id is below this. */
  readonly bound: number;
  /** The module was cut short, and these are the instructions that arrived. */
  readonly partial: boolean;
  readonly #found: FoundModule;
  readonly #deepestInlining: number;
  #locator?: Locator;

  /** @internal */
  constructor(found: FoundModule, deepestInlining: number) {
    this.index = found.index;
    this.name = found.name;
    this.offset = found.offset;
    this.byteLength = found.data.byteLength;
    this.bound = found.data.bound;
    this.partial = found.data.partial;
    this.#found = found;
    this.#deepestInlining = deepestInlining;
  }

  /** @internal */
  get parts(): { found: FoundModule; deepestInlining: number } {
    expectWords(this.#found.data);
    return { found: this.#found, deepestInlining: this.#deepestInlining };
  }

  /** @internal */
  get resolver(): Locator {
    expectWords(this.#found.data);
    this.#locator ??= this.createLocator(this.#found.data, this.#deepestInlining);
    return this.#locator;
  }

  /** Of SPIR-V: "1.6". */
  get version(): string {
    const { version } = this.#found.data;
    return `${(version >> 16) & 0xff}.${(version >> 8) & 0xff}`;
  }

  /** The header's word for the tool that wrote it. `info` gives its name. */
  get generator(): number {
    return this.#found.data.generator;
  }

  /**
   * Where the instruction with a result id came from: its layer, or its source line and callers.
   * It is undefined if the module has no such id.
   * @example
   * const { layer, file, line } = module.lookup(59) ?? {};
   * @group Start here
   */
  lookup(id: number): Location | undefined {
    const location = this.locate(this.resolver.code.definingRow(id));
    if (location) location.id = id;
    return location;
  }

  /**
   * Where the instruction that covers a byte of the module came from. It is undefined for a byte of the header, or past the end.
   * @example
   * module.lookupOffset(0x700)?.line;
   * @group Start here
   */
  lookupOffset(offset: number): Location | undefined {
    return this.locate(this.resolver.code.rowAt(offset));
  }

  /**
   * The text of a source line, which is null unless the module embeds it. Lines count from 1, and follow `#line`.
   * The end of the file's path is enough, if only one of the module's files ends so.
   * @example
   * console.log(module.sourceLine("waves.glsl", 11));
   * @group Start here
   */
  sourceLine(file: string, line: number): string | null {
    const { sourceLines, sources } = this.resolver.shader;
    return sourceLines.locate(sources.recordedName(file), line)?.text ?? null;
  }

  /** @internal */
  protected createLocator(data: ModuleData, deepestInlining: number): Locator {
    return new Locator(data, this.index, deepestInlining);
  }

  /** @internal */
  protected locate(row: number): Location | undefined {
    return row < 0 ? undefined : this.resolver.locate(row);
  }
}
