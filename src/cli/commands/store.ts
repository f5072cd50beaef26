import { addTo } from "../../core/base/collections.js";
import { plural } from "../../jobs/text/plural.js";
import { addToStore } from "../../node/store/add.js";
import { openStoreAt } from "../../node/store/open.js";
import { removeBuild, repairStore } from "../../node/store/tidy.js";
import type { StoreEntry } from "../../symbols/store/entry.js";
import { buildsText, entryLabel, keysOf } from "../../symbols/store/entry.js";
import { StoreSearch } from "../../symbols/store/search.js";
import { type Arguments, Exit, type Flags, required, UsageError } from "../arguments.js";
import { httpOptions, scanOptions } from "../decode-options.js";
import { failureOf } from "../failure.js";
import { print, printJson, printTable, warn } from "../output.js";

const DIGITS_SHOWN = 16;

function warnOfSharedKeys(entries: StoreEntry[]): void {
  const byKey = new Map<string, StoreEntry[]>();
  for (const entry of entries) for (const key of keysOf(entry)) addTo(byKey, key, entry);
  // Entries of one module share all three of its hashes, and are reported once.
  const rivals = new Map(
    [...byKey]
      .filter(([, each]) => each.length > 1)
      .reverse()
      .map(([key, each]) => [each.map(entryLabel).join("; "), key]),
  );
  for (const [labels, key] of rivals) warn(`the key ${key} is claimed by ${labels}`);
}

async function list(location: string, flags: Flags): Promise<Exit> {
  const claims = await new StoreSearch([openStoreAt(location, httpOptions(flags))], flags).listed();
  const entries = claims.map(({ entry: { filter: _, ...entry } }) => entry);
  if (flags.json !== undefined)
    printJson({ builds: [...new Set(entries.flatMap(({ builds }) => builds))].sort(), entries });
  else {
    const rows = entries.map(({ id, hashes, moduleBytes, debugBytes, names, builds, buildIdentifier, aliases }) => [
      ...[id, hashes.sha256, hashes.blake3, hashes.fossilize].map((key) => key.slice(0, DIGITS_SHOWN)),
      `${moduleBytes}`,
      `${debugBytes}`,
      [
        ...names,
        ...(buildIdentifier === null ? [] : [`build identifier ${buildIdentifier}`]),
        ...(builds.length === 0 ? [] : [buildsText(builds)]),
        ...aliases.map((alias) => `alias ${alias}`),
      ].join(", "),
    ]);
    printTable(["id", "sha256", "blake3", "fossilize", " module bytes", " debug bytes", "names"], rows);
  }
  warnOfSharedKeys(entries);
  return Exit.Success;
}

async function add(location: string, paths: string[], flags: Flags): Promise<Exit> {
  let status: Exit = Exit.Success;
  const onError = ({ message }: Error): void => {
    warn(message);
    status = Exit.Failure;
  };
  const options = {
    ...scanOptions(flags),
    ...httpOptions(flags),
    aliases: flags.alias,
    build: flags.build,
    onError,
  };
  const entries = await addToStore(location, flags.sidecar === undefined ? paths : [...paths, flags.sidecar], options);
  if (entries.length === 0 && status === Exit.Success)
    throw new UsageError(`there is no SPIR-V in ${paths.join(", ")}`);
  const bare = entries.filter(({ debugBytes }) => debugBytes === 0).length;
  if (flags.json !== undefined) printJson({ entries });
  else
    print(
      `added ${plural(entries.length, "module")} to ${location}${bare > 0 ? `, ${bare} with no sidecar or twin` : ""}`,
    );
  return status;
}

async function repair(location: string, flags: Flags): Promise<Exit> {
  const { entries, relisted, errors } = await repairStore(location, { onWarning: warn });
  for (const { message } of errors) warn(message);
  if (flags.json !== undefined) printJson({ entries, relisted, errors: errors.map(failureOf) });
  else print(`${location} has ${plural(entries, "module")}, of which ${relisted} had to be listed again`);
  return errors.length > 0 ? Exit.Failure : Exit.Success;
}

async function remove(location: string, flags: Flags): Promise<Exit> {
  const removal = await removeBuild(location, required(flags, "build"), { onWarning: warn });
  const { build, removed, kept } = removal;
  if (flags.json !== undefined) printJson(removal);
  else
    print(
      `removed build ${build} from ${location}: deleted ${plural(removed, "module")}, and kept ${kept} that other builds use`,
    );
  return Exit.Success;
}

export function store({ operands: [verb, location, ...paths], flags }: Arguments): Promise<Exit> {
  if (verb === "list" && paths.length === 0) return list(location, flags);
  if (verb === "repair" && paths.length === 0) return repair(location, flags);
  if (verb === "remove" && paths.length === 0) return remove(location, flags);
  if (verb === "add" && paths.length > 0) return add(location, paths, flags);
  throw new UsageError("usage: spirv-debuginfo store add STORE FILE…, or store list|remove|repair STORE; see --help");
}
