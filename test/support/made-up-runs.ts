import { writeFileSync } from "node:fs";
import { npy } from "./arrays.js";
import { cli } from "./command.js";

/** Probes the example model into `folder`, and makes up its results, which differ in the layers that `isWrong` picks. */
export function madeUpRun(folder: string, flags: string[] = [], isWrong = (_layer: string) => false) {
  const input = `${folder}.input.npy`;
  writeFileSync(input, npy("<f4", [1, 32, 32, 3], Array(3072).fill(1)));
  const { layers } = cli(["probe", "examples/tiny-net.vgf", "-o", folder, "--input", input, "--json", ...flags]).json();
  for (const { layer, result, shape } of layers) {
    const length = shape.reduce((product, size) => product * size);
    const values = Array.from({ length }, (_, at) => Math.sin(at) * (isWrong(layer) ? Math.cos(3 * at) : 1));
    writeFileSync(`${folder}/${result}`, npy("<f4", shape, values));
  }
  return folder;
}
