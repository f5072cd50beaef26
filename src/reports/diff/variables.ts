import { addTo, cached } from "../../base/collections.js";
import { clip } from "../../base/errors.js";
import { pathKey } from "../../base/paths.js";
import { Op } from "../../grammar/op.generated.js";
import type { SpirvModule, Variable } from "../../index.js";
import { functionText } from "../describe.js";
import type { Change } from "./index.js";
import type { Matching } from "./match.js";
import type { Side } from "./side.js";

/** A load or store. */
interface Access {
  /** The variable that it goes through. */
  root: number;
  offset: number;
  place: number;
  reads: boolean;
}

/** The same, by the source path that it touches. */
interface Use {
  path: string;
  place: number;
  reads: boolean;
}

const CHAINS = [Op.AccessChain, Op.InBoundsAccessChain];
const MOST_STEPS = 4096;
const DEEPEST_CHAIN = 32;

const isUnder = (path: string, parent: string): boolean =>
  path.startsWith(parent) && (path.length === parent.length || ".[{".includes(path[parent.length]));
const identity = ({ name, function: owner, file, line }: Variable): string =>
  JSON.stringify([clip(name, 512), owner && clip(owner, 512), pathKey(file ?? ""), line]);

function accessesOf(side: Side): Access[] {
  const { code } = side;
  return side.bodies.flat().flatMap((row) => {
    const opcode = code.opcode(row);
    if (opcode !== Op.Load && opcode !== Op.Store) return [];
    let pointer = code.operandRow(row, opcode === Op.Load ? 3 : 1);
    for (let depth = 0; depth < DEEPEST_CHAIN && CHAINS.includes(code.opcode(pointer)); depth++) {
      pointer = code.operandRow(pointer, 3);
    }
    return [
      {
        root: code.ids[pointer] ?? 0,
        offset: code.offsetOf(row),
        place: side.facts(row).place,
        reads: opcode === Op.Load,
      },
    ];
  });
}

/** For each line, the storage that it touches which no source variable claims. */
function unclaimedStorage({ module, code }: Side, accesses: Access[]): Map<number, Set<number>> {
  const claimed = new Set(
    module.variables
      .filter(({ id }) => code.isDebug(code.rowOf(id)))
      .flatMap(({ pieces }) => pieces.map(({ id }) => id)),
  );
  const byPlace = new Map<number, Set<number>>();
  for (const { root, place } of accesses) if (!claimed.has(root)) cached(byPlace, place, () => new Set()).add(root);
  return byPlace;
}

/** The members of a type, with the path step and the type id of each. */
function partsOf(
  module: SpirvModule,
  typeId: number | null,
  depth: number,
): { step: string; typeId: number | null; depth: number }[] {
  let type = module.type(typeId ?? 0);
  for (let hops = 0; type && type.members.length + type.lengths.length === 0 && hops < DEEPEST_CHAIN; hops++)
    type = module.type(type.baseTypeId ?? 0);
  if (!type) return [];
  if (type.members.length > 0)
    return type.members.map((member) => ({ step: `.${member.name}`, typeId: member.typeId, depth: 0 }));
  const { id, kind, lengths, baseTypeId } = type;
  const length = Math.min(lengths[depth] ?? 0, MOST_STEPS);
  const inner = depth + 1 < lengths.length ? { typeId: id, depth: depth + 1 } : { typeId: baseTypeId, depth: 0 };
  return Array.from({ length }, (_, at) => ({
    step: kind.includes("Vector") && length <= 4 ? `.${"xyzw"[at]}` : `[${at}]`,
    ...inner,
  }));
}

/** The largest parts of a variable that none of `held` covers. */
function missingPaths(module: SpirvModule, variable: Variable, held: string[]): string[] {
  const exact = new Set(held);
  const parents = new Set(
    held.flatMap((path) =>
      Array.from(path.slice(variable.name.length).matchAll(/[.[{]/g), ({ index }) =>
        path.slice(0, variable.name.length + index),
      ),
    ),
  );
  const missing: string[] = [];
  const pending = [{ path: variable.name, typeId: variable.typeId, depth: 0 }];
  for (const { path, typeId, depth } of pending) {
    if (exact.has(path)) continue;
    if (!parents.has(path)) missing.push(path);
    else if (pending.length < MOST_STEPS)
      for (const part of partsOf(module, typeId, depth)) pending.push({ ...part, path: path + part.step });
  }
  return missing;
}

function heldPieces({ code }: Side, variables: Variable[]): Variable["pieces"] {
  return variables.flatMap(({ pieces }) => pieces).filter(({ id }) => code.opcode(code.rowOf(id)) !== Op.Undef);
}

function byIdentity({ module, code }: Side): Map<string, Variable[]> {
  const variables = new Map<string, Variable[]>();
  // OpName gives no source identity to match by.
  for (const variable of module.variables.filter(({ id }) => code.isDebug(code.rowOf(id))))
    addTo(variables, identity(variable), variable);
  return variables;
}

/**
 * A variable or member that no id holds any more is lost if its value is still there: its holder survives, a line
 * that read it still has code, or a line that used it now uses storage that no variable claims. Else it was removed.
 */
export function variableChanges(before: Side, after: Side, { partner }: Matching): { change: Change; lost: boolean }[] {
  const oldAccesses = accessesOf(before);
  const accessesByRoot = new Map<number, Access[]>();
  for (const access of oldAccesses) addTo(accessesByRoot, access.root, access);
  const unclaimedBefore = unclaimedStorage(before, oldAccesses);
  const unclaimedAfter = unclaimedStorage(after, accessesOf(after));
  const gainedStorage = (place: number): boolean =>
    (unclaimedAfter.get(place)?.size ?? 0) > (unclaimedBefore.get(place)?.size ?? 0);
  const survivors = new Set(
    before.bodies
      .flat()
      .filter((row) => partner[row] >= 0)
      .map((row) => before.module.scopeOf(row)?.function),
  );
  const now = byIdentity(after);

  return [...byIdentity(before)].flatMap(([key, variables]) => {
    const [variable] = variables;
    const pieces = heldPieces(before, variables);
    const missing = missingPaths(
      before.module,
      variable,
      heldPieces(after, now.get(key) ?? []).map(({ path }) => path),
    );
    if (missing.length === 0) return [];
    const uses = pieces.flatMap(({ path, id }) =>
      (accessesByRoot.get(id) ?? []).map(({ offset, place, reads }): Use => {
        const spelled = before.module.accessAt(offset)?.path.replace(/\[\D.*/, "") ?? path;
        return { path: isUnder(spelled, path) ? spelled : path, place, reads };
      }),
    );
    return missing.flatMap((path) => {
      const holders = pieces.filter((piece) => isUnder(piece.path, path) || isUnder(path, piece.path));
      if (holders.length === 0) return [];
      const inUse = variable.function === null || survivors.has(variable.function);
      const lost =
        (inUse && holders.some((piece) => isUnder(piece.path, path) && partner[before.code.rowOf(piece.id)] >= 0)) ||
        uses.some((use) =>
          isUnder(use.path, path)
            ? (use.reads && use.place >= 0 && after.places.has(use.place)) || gainedStorage(use.place)
            : isUnder(path, use.path) && gainedStorage(use.place),
        );
      const owner = variable.function === null ? "global" : `in ${functionText(variable.function)}`;
      const change: Change = {
        kind: path === variable.name ? "variable" : "member",
        name: path,
        detail: `${owner}, at ${variable.file ?? "??"}:${variable.line}`,
        offset: null,
      };
      return [{ change, lost }];
    });
  });
}
