import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Our own notice, and the licence of each library that some bundled files came from. */
export function noticesFor(files) {
  const folders = new Set(
    files.map((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file.replaceAll("\\", "/"))?.[0]).filter(Boolean),
  );
  const notices = new Map();
  for (const folder of folders) {
    const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    notices.set(folder.replace(/.*node_modules\//, ""), readFileSync(join(folder, licence), "utf8"));
  }
  const texts = [...notices.keys()].sort().map((name) => `${name}\n\n${notices.get(name)}`);
  return [readFileSync("NOTICE", "utf8"), ...texts].join(`\n${"=".repeat(80)}\n`);
}
