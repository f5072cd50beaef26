import type { InstructionTable } from "../core/code/table.js";
import type { BindingName } from "../core/containers/found.js";
import { setNamed } from "../core/grammar/sets.js";
import { Debug, LAST_TAG, Tag } from "../core/grammar/tags.js";
import { readGraphs } from "../core/graph/graphs.js";
import { allPorts } from "../core/graph/ports.js";
import type { Graph } from "../core/graph/types.js";
import type { Location } from "../core/lookup/location.js";
import { LookupModule } from "../core/lookup/module.js";
import type { ModuleData } from "../core/scan/module-data.js";
import type { Line } from "../core/shader/lines.js";
import type { LexicalScope } from "../core/shader/scopes.js";
import type { SourceFile, Unit } from "../core/shader/sources.js";
import { isType, type SourceType } from "../core/shader/types.js";
import type { Variable } from "../core/shader/variable.js";
import { buildIdentifierOf, debugIdOf } from "../symbols/sidecar/debug-id.js";
import { checkModule } from "./check/check.js";
import type { Diagnostic } from "./check/diagnostic.js";
import { Finder } from "./find/finder.js";
import { type DebugRecord, rawRecord } from "./raw-record.js";
import { Resolver } from "./resolver.js";

/** A module as `JSON.stringify` gives it. */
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

/** Options for `find`. */
export interface FindOptions {
  /** Always add the code that was inlined at the line, or into the function. By default, only if nothing else matches. */
  inlined?: boolean;
}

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
 * @group Start here
 */
export class SpirvModule extends LookupModule {
  readonly #built: Built = {};
  #bindingNames?: BindingName[];

  /** @internal */
  override get resolver(): Resolver {
    return super.resolver as Resolver;
  }

  /** @internal */
  get finder(): Finder {
    this.#takeBindingNames();
    const { bindingNames } = this.parts.found;
    this.#built.finder ??= new Finder(
      this.resolver,
      bindingNames.length > 0 ? allPorts(this.resolver.code, bindingNames) : [],
    );
    return this.#built.finder;
  }

  /** The instructions as numbers, by row. `spirv-debuginfo/instructions` has them as objects, with their operands. */
  get code(): InstructionTable {
    return this.resolver.code;
  }

  /** Where the instruction that `spirv-val` calls line `number` came from. They count from 1. */
  lookupInstruction(number: number): Location | undefined {
    return this.locate(this.resolver.code.rowAtPosition(number - 1));
  }

  /** Where the instruction at a row of `code` came from. Leaving out the callers keeps a pass over every row linear, however deep they go. */
  lookupRow(row: number, withCallers = true): Location | undefined {
    return this.resolver.code.tags[row] === undefined ? undefined : this.resolver.locate(row, withCallers);
  }

  /** The row of `code` that a location is for. */
  rowOf(location: Location): number {
    return this.resolver.rowAt(location);
  }

  /** The DebugLine or OpLine in effect at a row. Rows under one record share one object, so a loop makes none. */
  lineOf(row: number): Line | null {
    return this.resolver.hasShaderCode ? this.resolver.shader.lines.at(row) : null;
  }

  /** The DebugScope in effect at a row, shared in the same way. */
  scopeOf(row: number): LexicalScope | null {
    return this.resolver.hasShaderCode ? this.resolver.shader.scopes.describe(row) : null;
  }

  /**
   * The instructions that came from a layer, a variable or member, or `file:line`, in module order. It is the reverse of `lookup`.
   * If nothing has that name, it tries functions, members of blocks and inlined calls, and then takes the text as a glob.
   * @example
   * module.find("waves.glsl:11").map(({ id }) => id);
   * @group Start here
   */
  find(text: string, { inlined = false }: FindOptions = {}): Location[] {
    return this.finder.find(text, inlined).map((row) => this.resolver.locate(row));
  }

  /**
   * The source variables that are in scope at an instruction, innermost first. Give a byte of the module, or a location.
   * @example
   * module.variablesAt(0x700).map(({ name, type }) => `${type} ${name}`);
   * @group Start here
   */
  variablesAt(place: number | Location): Variable[] {
    const row = this.resolver.rowAt(place);
    return row < 0 ? [] : this.resolver.shader.variables.inScopeAt(row).map(({ variable }) => variable);
  }

  /** The source type that a debug type record describes, such as a variable's `typeId`. */
  type(id: number): SourceType | undefined {
    const { code, shader } = this.resolver;
    const row = code.rowOf(id);
    return isType(code.tag(row)) ? shader.types.describe(row, (member) => shader.offsets.of(row, member)) : undefined;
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

  /** The import names of its debug instruction sets. */
  get debugSets(): string[] {
    return [...new Set(this.parts.found.data.imports.map(([, name]) => name))].filter(
      (name) => setNamed(name).kind !== "other",
    );
  }

  /** From DebugBuildIdentifier: a stripped shader and its debug twin have the same one. */
  get buildIdentifier(): string | null {
    return buildIdentifierOf(this.resolver.code);
  }

  /** What `strip` wrote into the module to say which debug info is its own: 32 hex digits. */
  get debugId(): string | null {
    return debugIdOf(this.resolver.code);
  }

  /** From DebugStoragePath: where the compiler put the debug twin. */
  get storagePath(): string | null {
    const { code, shader } = this.resolver;
    return code.has(Debug.StoragePath) ? shader.records.text(code.tags.indexOf(Debug.StoragePath), "Path") : null;
  }

  /** Its ML graphs, with their operators, ports and layers. */
  get graphs(): Graph[] {
    const { code, names } = this.resolver;
    this.#takeBindingNames();
    this.#built.graphs ??= readGraphs(code, names, this.parts.found.bindingNames).map((graph) => ({
      ...graph,
      constants: [...graph.constants],
      operations: [...graph.operations],
      tensors: [...graph.tensors],
      layers: [...graph.layers],
    }));
    return this.#built.graphs;
  }

  /** Its compilation units or, where it has none, its OpSources. */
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
    this.#built.locations ??= [...this.resolver.locations];
    return this.#built.locations;
  }

  /** Every source variable, with each id that ever holds it. */
  get variables(): Variable[] {
    this.#built.variables ??= [...this.resolver.variables];
    return this.#built.variables;
  }

  /** What is wrong with the debug info, by offset. The first read runs the full check. */
  get diagnostics(): Diagnostic[] {
    this.#built.diagnostics ??= checkModule(this.resolver.code, this.resolver.shader, this.index);
    return this.#built.diagnostics;
  }

  /** Its debug info, as plain data. */
  toJSON(): ModuleJson {
    return Object.fromEntries(JSON_FIELDS.map((field) => [field, this[field]])) as ModuleJson;
  }

  /** @internal */
  protected override createLocator(data: ModuleData, deepestInlining: number): Resolver {
    return new Resolver(data, this.index, deepestInlining);
  }

  /** On a stream, a VGF's names can arrive after the module has been handed out. */
  #takeBindingNames(): void {
    if (this.#bindingNames === this.parts.found.bindingNames) return;
    this.#bindingNames = this.parts.found.bindingNames;
    this.#built.graphs = this.#built.finder = undefined;
  }
}
