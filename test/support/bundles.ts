import { buildSync } from "esbuild";

const BUNDLING = { bundle: true, minify: true, format: "esm", write: false, external: ["node:*"] } as const;

/** What a user's bundler keeps of a program. */
export function bundledWhole(program: string, resolveDir: string): string {
  return buildSync({ ...BUNDLING, stdin: { contents: program, resolveDir } }).outputFiles[0].text;
}
