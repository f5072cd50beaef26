// Prints the milliseconds that the first load of a file takes, through one kind of stream. Usage: node load.js FILE ours|empty
import { createReadStream, statSync } from "node:fs";
import { Readable } from "node:stream";
import { DebugInfoStream } from "spirv-debuginfo";

const [file, kind] = process.argv.slice(2);
const body = Readable.toWeb(createReadStream(file));
const start = performance.now();
const through = kind === "ours" ? new DebugInfoStream() : new TransformStream();
let loaded = 0;
for await (const chunk of body.pipeThrough(through)) loaded += chunk.length;
const model = await through.model;
const milliseconds = performance.now() - start;
if (loaded !== statSync(file).size || model?.modules.length === 0) throw new Error("the load was not whole");
console.log(milliseconds);
