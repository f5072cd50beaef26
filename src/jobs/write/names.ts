import { SpirvError } from "../../core/base/errors.js";
import { isDoubtfulPlace, type NamePart, parseName } from "../../core/graph/names.js";

/** A location as MLIR has them. A plain string is a name. */
export type GraphLocation =
  | string
  | {
      /** A plain name. */
      name: string;
    }
  | {
      /** A source file. */
      file: string;
      /** From 1. */
      line: number;
      /** The producer's number. */
      column: number;
    }
  | {
      /** Parts, which are joined by `;`. */
      fused: GraphLocation[];
    };

/** The names for one graph. */
export interface GraphNames<Name = GraphLocation> {
  /** The id of its OpGraphARM. */
  id: number;
  /** The graph's own name. */
  name: Name;
  /** The graph's layers. */
  operations?: {
    /** The layer's name. */
    name: Name;
    /** Its operators. */
    ids: number[];
  }[];
  /** The graph's named tensors. */
  tensors?: {
    /** The value that is, or holds, the tensor. */
    id: number;
    /** The tensor's name. */
    name: Name;
    /** Which member, where that value is a composite. */
    index?: number | null;
  }[];
}

/** The names for one module. A graph may repeat, to get several names. */
export interface Names {
  /** The names for each graph. */
  graphs: GraphNames[];
}

const DEEPEST_FUSION = 64;

function expected(path: string, what: string): SpirvError {
  return new SpirvError("bad-names", `in the names, ${path} must be ${what}`);
}

function asObject(value: unknown, path: string): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw expected(path, "an object");
  return value as Record<string, unknown>;
}

function asList<T>(value: unknown, path: string, read: (item: unknown, path: string) => T): T[] {
  if (!Array.isArray(value)) throw expected(path, "a list");
  return value.map((item, at) => read(item, `${path}[${at}]`));
}

function asNumber(value: unknown, path: string): number {
  if (typeof value !== "number" || value >>> 0 !== value) throw expected(path, "a whole number from 0 to 4294967295");
  return value;
}

const placeIn = (text: string): NamePart | undefined => parseName(text).parts.find(({ kind }) => kind === "location");

/** A name such as `model/split:1:2` would read back as a place, so it is written as an object with only a node's name. */
function asName(text: string): string {
  return placeIn(text) ? JSON.stringify({ node_name: text }) : text;
}

/** A plain string may be a name as MLIR writes it, with its places. */
function asWritten(text: string): string {
  const { parts } = parseName(text);
  return parts.some(isDoubtfulPlace)
    ? parts.map((part) => (isDoubtfulPlace(part) ? asName(part.text) : part.text)).join(";")
    : text;
}

function asPlace(file: string, line: unknown, column: unknown, path: string): string {
  const text = `${file}:${asNumber(line, `${path}.line`)}:${asNumber(column, `${path}.column`)}`;
  if (placeIn(text)?.text === text) return text;
  throw expected(`${path}.file`, 'a name that is not empty and has no ";", which parts a debug name');
}

function asText(value: unknown, path: string, depth = 0): string {
  if (typeof value === "string") return asWritten(value);
  const { name, file, line, column, fused } = (value ?? {}) as Record<string, unknown>;
  if (typeof name === "string") return asName(name);
  if (typeof file === "string") return asPlace(file, line, column, path);
  if (fused === undefined || depth === DEEPEST_FUSION)
    throw expected(path, "a string, {name}, {file, line, column} or {fused}");
  // Beside a place that is spelled out, a string is only a name.
  const hasPlace = Array.isArray(fused) && fused.some((part) => typeof part?.file === "string");
  return asList(fused, `${path}.fused`, (part, partPath) =>
    hasPlace && typeof part === "string" ? asName(part) : asText(part, partPath, depth + 1),
  )
    .filter((part) => part !== "")
    .join(";");
}

/** The string that MLIR writes for a location: `file:line:col`, a name, or fused parts joined by `;`. */
export function locationText(location: GraphLocation): string {
  return asText(location, "a location");
}

/** Checks names that may have come from a file, and turns every location into its string. */
export function normalizeNames(names: unknown): Required<GraphNames<string>>[] {
  return asList(asObject(names, "the top level").graphs, "graphs", (item, path) => {
    const graph = asObject(item, path);
    // A misspelt list would lose all of its names unnoticed.
    const stray = Object.keys(graph).find(
      (key) => Array.isArray(graph[key]) && key !== "operations" && key !== "tensors",
    );
    if (stray) throw expected(path, `without "${stray}": its lists are operations and tensors`);
    return {
      id: asNumber(graph.id, `${path}.id`),
      name: asText(graph.name, `${path}.name`),
      operations: asList(graph.operations ?? [], `${path}.operations`, (each, at) => {
        const { name, ids } = asObject(each, at);
        if (Array.isArray(ids) && ids.length === 0) throw expected(`${at}.ids`, "a list of at least one id");
        return { name: asText(name, `${at}.name`), ids: asList(ids, `${at}.ids`, asNumber) };
      }),
      tensors: asList(graph.tensors ?? [], `${path}.tensors`, (each, at) => {
        const { id, name, index = null } = asObject(each, at);
        return {
          id: asNumber(id, `${at}.id`),
          name: asText(name, `${at}.name`),
          index: index === null ? null : asNumber(index, `${at}.index`),
        };
      }),
    };
  });
}
