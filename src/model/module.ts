import type { BindingName, FoundModule } from "../containers/found.js";
import { setNamed } from "../grammar/sets.js";
import { checkGraphRecords } from "../graph/check.js";
import { buildGraphs } from "../graph/graphs.js";
import type { Graph } from "../graph/types.js";
import { Checker, type Diagnostic } from "../module/diagnostics.js";
import { isDebugTag } from "../module/instructions.js";
import { Tag } from "../scan/protocol.js";
import { checkShaderRecords } from "../shader/check.js";
import { Debug, LAST_TAG } from "../shader/records.js";
import type { SourceFile, Unit } from "../shader/sources.js";
import { isType, type SourceType } from "../shader/types.js";
import type { Variable } from "../shader/variables.js";
import { Finder } from "./finder.js";
import { type Location, Resolver } from "./location.js";
import { type DebugRecord, rawRecord } from "./raw-record.js";

/** A module as `dump --json` prints it. */
export type ModuleJson = Pick<SpirvModule, (typeof JSON_FIELDS)[number]>;

const JSON_FIELDS = [
  "index",
  "name",
  "offset",
  "byteLength",
  "bound",
  "version",
  "generator",
  "partial",
  "debugSets",
  "buildIdentifier",
  "storagePath",
  "graphs",
  "units",
  "sources",
  "locations",
  "variables",
] as const;

interface Built {
  graphs?: Graph[];
  finder?: Finder;
  units?: Unit[];
  sources?: SourceFile[];
  locations?: Location[];
  variables?: Variable[];
  diagnostics?: Diagnostic[];
}

/**
 * One SPIR-V module and its debug info. Each list is built when first read, and then shared: do not change it.
 * No query throws on damaged debug info.
 */
export class SpirvModule {
  /** Counts the SPIR-V modules of the file from 0, in table order. */
  readonly index: number;
  readonly name: string | null;
  /** Where the module lies in the file. */
  readonly offset: number;
  readonly byteLength: number;
  readonly bound: number;
  /** The module was cut short, and these are the instructions that arrived. */
  readonly partial: boolean;
  readonly #found: FoundModule;
  readonly #deepestInlining: number;
  readonly #built: Built = {};
  #resolver?: Resolver;
  #bindingNames?: BindingName[];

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
    return { found: this.#found, deepestInlining: this.#deepestInlining };
  }

  /** @internal */
  get resolver(): Resolver {
    this.#resolver ??= new Resolver(this.#found.data, this.index, this.#deepestInlining);
    return this.#resolver;
  }

  /** What an id came from; undefined if the module has no such id. */
  lookup(id: number): Location | undefined {
    return this.#locate(this.resolver.code.rowOf(id));
  }

  /** The same, for the instruction that covers a byte of the module. */
  lookupOffset(offset: number): Location | undefined {
    return this.#locate(this.resolver.code.rowAt(offset));
  }

  /** The same, for the instruction that `spirv-val` calls line `number`. They count from 1. */
  lookupInstruction(number: number): Location | undefined {
    return this.#locate(this.resolver.code.rowAtPosition(number - 1));
  }

  /**
   * The instructions for a name, one part of a fused name, a variable or member path, or `file:line`, in module order.
   * If nothing matches exactly, the text is tried as a glob. The first call builds the reverse index.
   */
  find(text: string): Location[] {
    return this.finder.find(text).map((row) => this.resolver.locate(row));
  }

  /** The variables in scope at the instruction that covers a byte: innermost first, then globals. */
  variablesAt(offset: number): Variable[] {
    const row = this.resolver.code.rowAt(offset);
    return row < 0 ? [] : this.resolver.shader.variables.inScopeAt(row);
  }

  /** The embedded text of a line, honouring `#line`; null if it is not embedded. */
  sourceLine(file: string, line: number): string | null {
    return this.resolver.shader.sourceLines.locate(file, line)?.text ?? null;
  }

  /** The source type that a debug type record describes, such as a variable's `typeId`. */
  type(id: number): SourceType | undefined {
    const { code, shader } = this.resolver;
    const row = code.rowOf(id);
    return isType(code.tag(row)) ? shader.types.describe(row) : undefined;
  }

  /** Any debug record, with its operands named by its grammar. */
  record(id: number): DebugRecord | undefined {
    const { code, shader } = this.resolver;
    const row = code.rowOf(id);
    return code.tag(row) >= Tag.DraftRecord ? rawRecord(shader.records, row) : undefined;
  }

  /** The debug records in module order: all, or those of one name, such as "DebugFunction". */
  *records(name?: string): IterableIterator<DebugRecord> {
    const { code, shader } = this.resolver;
    for (const row of code.rowsTagged(Tag.DraftRecord, LAST_TAG)) {
      if (name === undefined || code.opName(row) === name) yield rawRecord(shader.records, row);
    }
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

  /** The import names of its debug instruction sets. */
  get debugSets(): string[] {
    return [...new Set(this.#found.data.imports.map(([, name]) => name))].filter(
      (name) => setNamed(name).kind !== "other",
    );
  }

  /** From DebugBuildIdentifier: a stripped shader and its debug twin have the same one. */
  get buildIdentifier(): string | null {
    return this.#recordText(Debug.BuildIdentifier, "Identifier");
  }

  /** From DebugStoragePath: where the compiler put the debug twin. */
  get storagePath(): string | null {
    return this.#recordText(Debug.StoragePath, "Path");
  }

  get graphs(): Graph[] {
    const { code, names, strings, hasGraphRecords } = this.resolver;
    this.#takeBindingNames();
    if (!this.#built.graphs && hasGraphRecords) strings.decodeAll();
    this.#built.graphs ??= code.has(Tag.Graph) ? buildGraphs(code, names, this.#found.bindingNames) : [];
    return this.#built.graphs;
  }

  get units(): Unit[] {
    this.#built.units ??= this.resolver.shader.sources.units();
    return this.#built.units;
  }

  /** One for each file name, in order of first mention. Reading this decodes every text. */
  get sources(): SourceFile[] {
    this.#built.sources ??= this.resolver.shader.sources.list();
    return this.#built.sources;
  }

  /** Every instruction that has a line, debug instructions aside, in module order. */
  get locations(): Location[] {
    if (this.#built.locations) return this.#built.locations;
    const { resolver } = this;
    const locations: Location[] = [];
    for (let row = 0; row < resolver.code.count; row++) {
      if (!isDebugTag(resolver.code.tags[row]) && resolver.locate(row, false).line !== null)
        locations.push(resolver.locate(row));
    }
    this.#built.locations = locations;
    return locations;
  }

  get variables(): Variable[] {
    this.#built.variables ??= this.resolver.hasShaderCode ? this.resolver.shader.variables.list() : [];
    return this.#built.variables;
  }

  /** What is wrong with the debug info, by offset. The first read runs the full check. */
  get diagnostics(): Diagnostic[] {
    if (this.#built.diagnostics) return this.#built.diagnostics;
    const checker = new Checker(this.resolver.code, this.index);
    checker.checkModule();
    checkGraphRecords(checker);
    checkShaderRecords(checker, this.resolver.shader);
    this.#built.diagnostics = checker.diagnostics.sort((a, b) => a.offset - b.offset);
    return this.#built.diagnostics;
  }

  toJSON(): ModuleJson {
    return Object.fromEntries(JSON_FIELDS.map((field) => [field, this[field]])) as ModuleJson;
  }

  #locate(row: number): Location | undefined {
    return row < 0 ? undefined : this.resolver.locate(row);
  }

  /** @internal */
  get finder(): Finder {
    this.#takeBindingNames();
    if (!this.#built.finder) {
      const graphs = this.#found.bindingNames.length > 0 ? this.graphs : [];
      this.#built.finder = new Finder(
        this.resolver,
        graphs.flatMap((graph) => [...graph.inputs, ...graph.outputs]),
      );
    }
    return this.#built.finder;
  }

  /** On a stream, a VGF's names can arrive after the module has been handed out. */
  #takeBindingNames(): void {
    if (this.#bindingNames === this.#found.bindingNames) return;
    this.#bindingNames = this.#found.bindingNames;
    this.#built.graphs = this.#built.finder = undefined;
  }

  #recordText(tag: Debug, operand: string): string | null {
    const { code, shader } = this.resolver;
    return shader.records.text(code.tags.indexOf(tag), operand);
  }
}
