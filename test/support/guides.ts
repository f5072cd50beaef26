// Follows a page of the manual as a reader would, in a project that has the package.
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { CLI } from "./command.js";
import { tool } from "./tools.js";

function makeProject(folder: string) {
  mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
  cpSync("examples", join(folder, "examples"), { recursive: true });
  const links = {
    "spirv-debuginfo": ".",
    vite: "node_modules/vite",
    ".bin/spirv-debuginfo": CLI,
    ".bin/vite": "node_modules/vite/bin/vite.js",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(resolve(target), join(folder, "node_modules", name));
}

/** Saves each block that starts with a file's name, and runs each command of the console blocks. */
export function follow(page: string, folder: string, settings = {}) {
  const variables = Object.entries(settings).map((pair) => pair.join("="));
  makeProject(folder);
  const path = `PATH=${join(folder, "node_modules/.bin")}${delimiter}${process.env.PATH}`;
  return [...readFileSync(page, "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms)].flatMap(([, language, text]) => {
    const file = /^(?:\/\/|<!--|#) ([\w-]+\.\w+)\b/.exec(text)?.[1];
    if (file) writeFileSync(join(folder, file), text);
    return (language === "console" ? text.split(/^\$ /m).slice(1) : []).map((step) => {
      const [command, ...shown] = step.split("\n");
      const { ok, text: printed } = tool(
        "env",
        [path, ...variables, "bash", "-c", `exec 2>&1; ${command}`],
        undefined,
        folder,
      );
      return { command, shown: shown.join("\n"), printed, ok };
    });
  });
}

/** A line of only `…` stands for any number of lines. */
export function patternOf(shown: string) {
  const parts = shown.split(/^…\n/m).map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return new RegExp(`^${parts.join("(?:.*\\n)*")}$`);
}

/** The library guide's loader, which imports from `specifier`. */
export function guideLoader(specifier: string) {
  const [, text] = /^```js\n(\/\/ loader\.mjs\n.*?)^```/ms.exec(readFileSync("docs/guides/library.md", "utf8"));
  return text.replace("spirv-debuginfo/lookup", specifier);
}

/** What it gives for examples/tiny-net.vgf. */
export const LOADED = { loaded: 9464, layer: "tiny/block_1/Conv2D_a" };
