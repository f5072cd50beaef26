import { cpSync } from "node:fs";
import { expect } from "vitest";
import { stripFiles } from "../../src/node/index.js";
import { shader } from "./stores.js";

/** The jobs of a CI, which work in a scratch folder. */
export function jobsIn(path: (name: string, contents?: Uint8Array) => string) {
  let count = 0;

  /** It has a store of its own unless it is given one. */
  async function job(files: Record<string, Uint8Array>, options = {}) {
    const name = `job-${count++}`;
    for (const [file, bytes] of Object.entries(files)) path(`${name}/in/${file}`, bytes);
    const settings = { store: path(`${name}/store`), ...options };
    const results = await stripFiles([path(`${name}/in`)], path(`${name}/out`), settings);
    expect(results.filter(({ error }) => error)).toEqual([]);
    return { store: settings.store, out: (file = "a.spv") => path(`${name}/out/${file}`) };
  }

  function upload(...stores: { store: string }[]) {
    const bucket = path(`bucket-${count++}`);
    for (const { store } of stores) cpSync(store, bucket, { recursive: true });
    return bucket;
  }

  /** `a.spv` has the same code in every revision, and `same.spv` never changes. */
  const revision = (at: number, options = {}) =>
    job({ "a.spv": shader(at).bytes, "same.spv": shader(20, 1).bytes }, { build: `r${at}`, ...options });

  return { job, upload, revision };
}
