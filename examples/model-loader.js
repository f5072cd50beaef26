// A model loader that learns layer names while it loads, in one pass over the bytes.
// Usage: node examples/model-loader.js examples/tiny-net.vgf
import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { DebugInfoStream } from "spirv-debuginfo";

// In a browser, this is (await fetch(url)).body.
const body = Readable.toWeb(createReadStream(process.argv[2]));

const debugInfo = new DebugInfoStream({
  onModule: (module) => console.log(`module ${module.index} is known, before its weights`),
});

let loaded = 0;
for await (const chunk of body.pipeThrough(debugInfo)) loaded += chunk.length; // Upload it to the device here.
console.log(`loaded ${loaded} bytes`);

try {
  for (const module of (await debugInfo.model).modules) {
    for (const { id, op, layer } of module.graphs.flatMap((graph) => graph.operations)) {
      console.log(`%${id} ${op}: ${JSON.stringify(layer)}`);
    }
  }
} catch (error) {
  // The model has loaded all the same.
  console.log(`no debug info: ${error.message}`);
}
