// Builds the viewer as one page, whose policy lets it run its own script and reach nothing but its own origin.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { noticesFor } from "./notices.js";

/** Gives the files that went in. */
export async function buildViewer() {
  const inputs = [];
  const text = async (entry, define) => {
    const options = { bundle: true, target: "es2022", format: "iife", minify: true, legalComments: "none" };
    const { outputFiles, metafile } = await build({
      ...options,
      entryPoints: [entry],
      define,
      write: false,
      metafile: true,
    });
    inputs.push(...Object.keys(metafile.inputs));
    return outputFiles[0].text;
  };
  const style = await text("src/viewer/styles/index.css");
  const script = await text("src/viewer/main.ts", {
    WORKER_SOURCE: JSON.stringify(await text("src/viewer/files/worker.ts")),
  });
  if (/<\/script|<!--/i.test(script)) throw new Error("the viewer's script cannot be inlined as it is");
  const hash = (source) => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
  const policy = `default-src 'none'; script-src ${hash(script)} 'wasm-unsafe-eval'; style-src ${hash(style)}; worker-src blob:; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'`;
  const parts = {
    policy: `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    style: `<style>${style}</style>`,
    // A saved page is passed on without the package, so it carries the licences itself.
    script: `<script>${script}</script>\n<!--\n${noticesFor(inputs).replace(/--!?>|<!--/g, "")}\n-->`,
  };
  writeFileSync(
    "dist/viewer.html",
    readFileSync("src/viewer/page.html", "utf8").replace(/<!--(policy|style|script)-->/g, (_, name) => parts[name]),
  );
  return inputs;
}
