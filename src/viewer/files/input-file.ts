import { fromBase64, sameBytes } from "../../core/base/bytes.js";
import { expectTextSize } from "../../core/io/text-input.js";
import type { Probe } from "../../jobs/profile/folders.js";
import type { Timings } from "../../jobs/profile/readings.js";
import type { Preload, PreloadedFile, Role } from "../../jobs/view/preload.js";

type Data = Blob | PreloadedFile["data"];

/** A file that the page was given, by a drop or by the command. A folder whose files belong together is one. */
export interface InputFile
  extends Pick<Preload, "module" | "partial" | "reading">,
    Pick<PreloadedFile, "stored" | "warning" | "hash" | "shader" | "modified"> {
  /** With its path, if it came in a folder. */
  path: string;
  /** Its path, and a number if another file has that too. */
  name: string;
  /** For a folder whose files were dropped without it, so that its path is made up. */
  isUnnamed?: boolean;
  /** A "run" is a model probe's folder, whose data is its manifest. A "reference" is an .npz. */
  role: Role | "run" | "reference";
  data: Data;
  /** For a run: its arrays, by name. */
  members?: Map<string, Blob>;
  timings?: Timings<Data>;
  /** For timings that were dropped in probes' folders. */
  probes?: Probe[];
}

/** For advice on a stripped file. */
export const GIVE_BY_DROPPING = "drop its sidecar or debug twin on this page";

const COMPARED_BYTES = 2 ** 24;

export const isDropped = ({ data }: InputFile): boolean => data instanceof Blob;

/** All of a file that is not a model. */
export async function bytesOf({ data }: Pick<InputFile, "data">): Promise<Uint8Array> {
  if ("ranges" in data) return fromBase64(data.ranges[0]?.bytes ?? "");
  if ("size" in data) expectTextSize(data.size);
  return new Uint8Array(await ("url" in data ? await fetch(data.url) : data).arrayBuffer());
}

export const modifiedOf = ({ data, modified }: InputFile): number | undefined =>
  data instanceof File ? data.lastModified : modified;

async function isSameData(a: Data, b: Data): Promise<boolean> {
  if ("url" in a || "url" in b || a.size !== b.size) return false;
  const [one, other] = await Promise.all(
    [a, b].map(async (data) => (data instanceof Blob ? data : new Blob([(await bytesOf({ data })) as BlobPart]))),
  );
  for (let at = 0; at < a.size; at += COMPARED_BYTES) {
    const [ours, theirs] = await Promise.all(
      [one, other].map((data) => bytesOf({ data: data.slice(at, at + COMPARED_BYTES) })),
    );
    if (!sameBytes(ours, theirs)) return false;
  }
  return true;
}

export async function hasSameContents(a: InputFile, b: InputFile): Promise<boolean> {
  const [ours, theirs] = [a, b].map(({ data, members, timings }) =>
    timings ? timings.files.map((each) => each.data) : [data, ...(members?.values() ?? [])],
  );
  if (ours.length !== theirs.length) return false;
  // A browser will not read a dropped file that has been written since, and then it has changed.
  for (const [at, data] of ours.entries()) if (!(await isSameData(data, theirs[at]).catch(() => false))) return false;
  return true;
}
