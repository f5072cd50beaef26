// Runs the common commands once, then saves the code that V8 compiled for them.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { cachePath, loadCommand } from "../src/cli/code-cache.js";

const folder = resolve("dist");
const { exports, script } = loadCommand(folder, createRequire(import.meta.url));
await exports.main(["lookup", "examples/tiny-net.vgf", "59", "100"]);
await exports.main(["lookup", "examples/ripple-optimized.spv", "inst:250", "--json"]);
await exports.main(["lookup", "examples/ripple-optimized.spv", "inst:250"]);
await exports.main(["find", "examples/tiny-net.vgf", "*/stem/*"]);
writeFileSync(cachePath(folder), script.createCachedData());
