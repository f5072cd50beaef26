// What holds an input's debug info must be on the disk, with its name, before the input is replaced.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { dirname, join, resolve } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { stripFile, stripFiles } from "../../src/node/index.js";
import { scratch } from "../support/command.js";
import { filesIn, shader } from "../support/stores.js";

const events: string[] = [];
beforeAll(() => {
  const { openSync, fsyncSync, renameSync, linkSync } = fs;
  const opened = new Map<number, string>();
  Object.assign(fs, {
    openSync(path, ...rest) {
      const descriptor = openSync(path, ...rest);
      opened.set(descriptor, resolve(path));
      return descriptor;
    },
    fsyncSync(descriptor) {
      events.push(`flush ${opened.get(descriptor)}`);
      fsyncSync(descriptor);
    },
    renameSync(from, to) {
      events.push(`rename ${resolve(to)}`);
      renameSync(from, to);
    },
    linkSync: undefined,
  });
  syncBuiltinESMExports();
  return () => {
    Object.assign(fs, { openSync, fsyncSync, renameSync, linkSync });
    syncBuiltinESMExports();
  };
});

const path = scratch();
const posix = test.skipIf(process.platform === "win32");
const isFlushedBetween = (flushed: string, written: string, replaced: string) =>
  events.slice(events.indexOf(`rename ${written}`), events.indexOf(`rename ${replaced}`)).includes(`flush ${flushed}`);

posix("a sidecar's folder is flushed before the input is replaced", async () => {
  const [file, sidecar] = [path("one/a.spv", shader(5).bytes), path("one/symbols/side", "")];
  await stripFile(file, file, { sidecar });
  expect(isFlushedBetween(dirname(sidecar), sidecar, file)).toBe(true);
});

posix.each([
  ["one file", (file, store) => stripFile(file, file, { store })],
  ["a folder", (file, store) => stripFiles([dirname(file)], dirname(file), { store })],
])("a store's files and folders are, for %s, and it needs no hard link", async (name, run) => {
  const [file, store] = [path(`${name}/in/a.spv`, shader(5).bytes), path(`${name}/new/store`)];
  await run(file, store);
  const needed = filesIn(store)
    .filter((each) => /^(objects|texts|keys|store)/.test(each))
    .map((each) => join(store, each));
  expect(needed.length).toBeGreaterThan(5);
  for (const written of needed)
    for (let each = written; each !== dirname(path(name)); each = dirname(each))
      expect(isFlushedBetween(each, written, file), each).toBe(true);
});
