// A year of CI in one store, from which the oldest build is removed.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { stripFiles } from "spirv-debuginfo/node";
import { WritableFolder } from "../src/node/store/writable-folder.js";
import { buildFolder, hashPath, jsonBytes } from "../src/symbols/store/format.js";
import { Inventory } from "../src/symbols/store/inventory.js";
import { pagesFor } from "../src/symbols/store/writer.js";
import { COMMAND } from "./commands.js";
import { shader } from "./generators.js";
import type { Figures } from "./jobs.js";

const ROOT = "build/removal";
const SHADERS = 500;
const CHANGED_PER_BUILD = 2;

/** Each build is the one before it with a few shaders changed. Running `strip` for each would take far longer. */
async function makeStore(builds: number): Promise<string> {
  const store = `${ROOT}/store`;
  mkdirSync(`${ROOT}/built`, { recursive: true });
  for (let number = 0; number < SHADERS + builds * CHANGED_PER_BUILD; number++)
    writeFileSync(`${ROOT}/built/${number}.spv`, shader(3, number + 1).bytes);
  await stripFiles([`${ROOT}/built`], `${ROOT}/shipped`, { store, build: "all" });
  const folder = new WritableFolder(store);
  const unused = new Inventory(folder).listedEntries();
  const current = unused.splice(0, SHADERS);
  for (let build = 0; build < builds; build++) {
    for (const entry of unused.splice(0, CHANGED_PER_BUILD)) {
      const at = Number.parseInt(entry.id.slice(0, 4), 16) % SHADERS;
      current[at] = { ...entry, names: current[at].names };
    }
    for (const [hash, bytes] of pagesFor(current)) {
      folder.put(hashPath("pages", hash), bytes);
      folder.put(`${buildFolder(`${build}`)}/${hash}`, jsonBytes(`${build}`));
    }
  }
  execFileSync(process.execPath, [COMMAND, "store", "remove", store, "--build", "all"]);
  return store;
}

function secondsOf(command: string, store: string, words: string[]): number {
  const copy = `${ROOT}/copy`;
  cpSync(store, copy, { recursive: true });
  const start = performance.now();
  execFileSync(process.execPath, [command, "store", words[0], copy, ...words.slice(1)]);
  const seconds = (performance.now() - start) / 1000;
  rmSync(copy, { recursive: true });
  return seconds;
}

export async function removalFigures(builds: number, against?: string): Promise<Figures> {
  process.stderr.write("measuring a removal\n");
  rmSync(ROOT, { recursive: true, force: true });
  const store = await makeStore(builds);
  const words = ["remove", "--build", "0"];
  const seconds = secondsOf(COMMAND, store, words);
  const subject = `command: remove one of ${builds.toLocaleString("en")} builds of ${SHADERS} shaders`;
  const figures = {
    [`${subject}, seconds`]: seconds,
    [`${subject}, times faster than the other checkout`]: against
      ? secondsOf(`${against}/${COMMAND}`, store, words) / seconds
      : null,
  };
  rmSync(ROOT, { recursive: true });
  return figures;
}
