#!/usr/bin/env node
// Starts the command. Compiling it takes longer than running it, so it comes from V8's code cache where that fits.
import { readFileSync } from "node:fs";
import { cachePath, loadCommand } from "./code-cache.js";

function cachedCommand(): typeof import("./main.js") | null {
  try {
    return loadCommand(__dirname, require, readFileSync(cachePath(__dirname))).exports;
  } catch {
    return null;
  }
}

(cachedCommand() ?? require("./cli-main.cjs")).main(process.argv.slice(2));
