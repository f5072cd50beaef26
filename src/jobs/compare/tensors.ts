// The tensors on both sides of a comparison.
import { SpirvError } from "../../core/base/errors.js";
import { elementCount } from "../../core/base/shapes.js";
import type { NumberArray } from "../../core/io/npy.js";
import type { ArrayArchive } from "../../core/io/npz.js";
import { integerRange } from "../probe/model/formats.js";
import type { Manifest, Tap } from "../probe/model/manifest.js";
import { tensorText } from "../text/describe.js";

export interface Tensor {
  shape: number[];
  /** Less the zero point, where there is one. */
  values: ArrayLike<number>;
  /** What a value is multiplied by to give a real number; null if that is not known. */
  scale: number | null;
  /** Whether it is known which value stands for 0. */
  hasZero: boolean;
  /** The lowest and highest that an integer of up to 16 bits can be. */
  limits: [low: number, high: number] | null;
  /** Tensors with the same one share their scale. */
  origin: string | null;
}

/** A probe's folder, after its run. */
export interface ProbeRun {
  manifest: Manifest;
  read(file: string): Promise<NumberArray>;
}

/** What a run is held to. */
export interface Reference {
  /** In run order. */
  keys: string[];
  /** Whether a key names a probed layer's last result, and not a PyTorch module's output. */
  isRun: boolean;
  read(key: string): Promise<Tensor>;
}

export async function readResult(run: ProbeRun, tap: Tap): Promise<Tensor> {
  const { result, shape, elementType, zeroPoint, isUnsigned } = tap;
  const saved = await run.read(result);
  if (saved.values.length !== elementCount(shape) || saved.type !== elementType) {
    const found = tensorText({ shape: saved.shape, elementType: saved.type });
    throw new SpirvError(
      "bad-run",
      `${result} is ${found}, not ${tensorText(tap)}, so it is from another probe: run the scenario again`,
    );
  }
  const origin = `${tap.code} ${tap.id}`;
  if (!elementType.startsWith("int"))
    return { shape, values: saved.values, scale: 1, hasZero: true, limits: null, origin };
  const [min, max] = integerRange(isUnsigned ? `u${elementType}` : elementType);
  const zero = zeroPoint ?? 0;
  const values = Float64Array.from(saved.values).map((value) => (value < min ? value + max + 1 : value) - zero);
  const limits: Tensor["limits"] = max < 2 ** 16 ? [min - zero, max - zero] : null;
  return { shape, values, scale: tap.scale, hasZero: zeroPoint !== null, limits, origin };
}

export function referenceOfRun(run: ProbeRun): Reference {
  const taps = new Map(run.manifest.taps.map((tap) => [tap.key, tap]));
  return { keys: [...taps.keys()], isRun: true, read: (key) => readResult(run, taps.get(key) as Tap) };
}

export function referenceOfArchive({ keys, read }: ArrayArchive): Reference {
  return {
    keys,
    isRun: false,
    read: async (key) => ({ ...(await read(key)), scale: 1, hasZero: true, limits: null, origin: null }),
  };
}
