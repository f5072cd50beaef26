import { resolve } from "node:path";
import { buildSync } from "esbuild";

const BUNDLING = { bundle: true, minify: true, format: "esm", write: false, external: ["node:*"] } as const;

/** What a user's bundler keeps of a program. */
export function bundledWhole(program: string, resolveDir: string): string {
  return buildSync({ ...BUNDLING, stdin: { contents: program, resolveDir } }).outputFiles[0].text;
}

/** The same with code splitting on, less the chunks that load only for an `import()`. */
export function loadedAtStart(program: string, resolveDir: string): string {
  const { outputFiles, metafile } = buildSync({
    ...BUNDLING,
    stdin: { contents: program, resolveDir },
    splitting: true,
    metafile: true,
    outdir: "out",
  });
  const chunks = new Set(["out/stdin.js"]);
  for (const chunk of chunks)
    for (const { path, kind } of metafile.outputs[chunk].imports) if (kind === "import-statement") chunks.add(path);
  return Array.from(chunks, (chunk) => outputFiles.find((file) => file.path === resolve(chunk))?.text).join("");
}
