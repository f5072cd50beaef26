import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterAll } from "vitest";

export const CLI = resolve("dist/cli.cjs");

/** Runs the built command. */
export function cli(args: (string | number)[], input?: string | Uint8Array) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args.map(String)], {
    input,
    maxBuffer: 2 ** 28,
  });
  return {
    status,
    stdout: stdout.toString(),
    stderr: stderr.toString(),
    bytes: stdout,
    json: () => JSON.parse(stdout.toString()),
  };
}

/** A folder for one test file. The function gives a path in it, and writes `contents` there if given. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "spirv-debuginfo-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (name: string, contents?: string | Uint8Array) => {
    const path = join(folder, name);
    if (contents !== undefined) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, contents);
    }
    return path;
  };
}
