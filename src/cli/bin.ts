#!/usr/bin/env node
// Starts the command. Node's compile cache, where there is one, covers only what is loaded after it is on.
import Module from "node:module";

(Module as { enableCompileCache?: () => void }).enableCompileCache?.();
export const finished: Promise<void> = import("./main.js").then(({ main }) => main(process.argv.slice(2)));
