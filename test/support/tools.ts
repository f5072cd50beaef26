import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";

export const SHARED = resolve(process.env.SPIRV_DEBUGINFO_SHARED ?? "../shared");

export function samplePath(name: string): string {
  const path = join(SHARED, "samples", name);
  if (!existsSync(path))
    throw new Error(`${path} is missing: set SPIRV_DEBUGINFO_SHARED to the folder that holds samples/`);
  return path;
}

export const sample = (name: string) => new Uint8Array(readFileSync(samplePath(name)));

export function samplesIn(folder: string, pattern: RegExp): string[] {
  const names = readdirSync(samplePath(folder)).filter((name) => pattern.test(name));
  if (names.length === 0) throw new Error(`samples/${folder} has nothing that matches ${pattern}`);
  return names.map((name) => `${folder}/${name}`);
}

/** Where the first of these programs that is on PATH lies. */
export function toolPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Runs a program from PATH, and fails loudly if it is not there. */
export function tool(name: string, args: string[], input?: Uint8Array | string, cwd?: string) {
  const result = spawnSync(name, args, { input, cwd, maxBuffer: 2 ** 28 });
  if (result.error && result.status === null)
    throw new Error(`cannot run ${name}: ${result.error.message}; see docs/development.md`);
  return {
    ok: result.status === 0,
    bytes: new Uint8Array(result.stdout),
    text: `${result.stdout}`,
    log: `${result.stderr}${result.stdout}`,
  };
}

export function mustRun(name: string, args: string[], input?: Uint8Array | string, cwd?: string) {
  const result = tool(name, args, input, cwd);
  if (!result.ok) throw new Error(`${name} ${args.join(" ")} failed: ${result.log}`);
  return result;
}

export const spirvAs = (text: Uint8Array | string, version = "1.6") =>
  mustRun("spirv-as", ["--preserve-numeric-ids", "--target-env", `spv${version}`, "-o", "-", "-"], text).bytes;
export const spirvDis = (bytes: Uint8Array, ...flags: string[]) =>
  mustRun("spirv-dis", ["--no-indent", "--no-header", ...flags, "-"], bytes).text;
export const spirvOpt = (bytes: Uint8Array, ...passes: string[]) =>
  mustRun("spirv-opt", [...passes, "-", "-o", "-"], bytes).bytes;

/** Compiles a file; a relative name is one of the shared samples' sources. */
export function glslang(source: string, ...flags: string[]): Uint8Array {
  const folder = mkdtempSync(join(tmpdir(), "glslang-"));
  try {
    mustRun(
      "glslang",
      ["--quiet", "-V", ...flags, source, "-o", join(folder, "out")],
      undefined,
      samplePath("shaders/src"),
    );
    return new Uint8Array(readFileSync(join(folder, "out")));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** spirv-val's complaint; empty if the module is valid. */
export function spirvVal(bytes: Uint8Array): string {
  const { ok, log } = tool("spirv-val", ["-"], bytes);
  return ok ? "" : log || "spirv-val failed";
}
