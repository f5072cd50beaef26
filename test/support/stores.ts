import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { decodeFile } from "../../src/node/index.js";
import { line, shaderModule } from "./modules.js";

export const sha256 = (bytes: Uint8Array | string) => createHash("sha256").update(bytes).digest("hex");

/** A shader whose `%sum` is on a line. Those of one `size` have the same code. */
export const shader = (at: number, size = 0, identifier?: string) =>
  shaderModule(`${line(at)}\n%sum = OpFAdd %float %one %one\n${"OpNop\n".repeat(size)}`, {
    records: identifier === undefined ? "" : `DebugBuildIdentifier $"${identifier}" #0`,
  });

export const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => name.replaceAll("\\", "/"))
    .sort();

export const bytesIn = (folder: string) =>
  filesIn(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

export const lineIn = async (file: string, store: string, build?: string) =>
  (await decodeFile(file, { store, build })).modules[0].locations[0]?.line;
