import { MANIFEST } from "../../jobs/probe/model/manifest.js";
import type { InputFile } from "../files/input-file.js";

const folderOf = ({ name }: InputFile): string => name.slice(0, name.lastIndexOf("/") + 1);
/** What probe and the scenario runner write. The probed copy of the model is among them. */
const OF_A_RUN = /(\.npy|model\.vgf|(^|\/)(scenario|probe)\.json)$/;

/** The files of a probe's folder become one. */
export function gatherRuns(files: InputFile[]): InputFile[] {
  const manifests = files.filter((file) => file.name === folderOf(file) + MANIFEST);
  const isIn = (manifest: InputFile, file: InputFile): boolean =>
    folderOf(file) === folderOf(manifest) && OF_A_RUN.test(file.name);
  const runs = manifests.map((manifest): InputFile => {
    const folder = folderOf(manifest);
    const members = files
      .filter((file) => isIn(manifest, file))
      .map(({ name, data }) => [name.slice(folder.length), data as Blob] as const);
    return { name: folder.slice(0, -1) || "run", role: "run", data: manifest.data, members: new Map(members) };
  });
  return [...files.filter((file) => !manifests.some((manifest) => isIn(manifest, file))), ...runs];
}
