// The tensors on both sides of a comparison.
import { SpirvError } from "../../core/base/errors.js";
import { elementCount } from "../../core/base/shapes.js";
import { encodedFloat } from "../../core/code/constants.js";
import type { NumberArray } from "../../core/io/npy.js";
import type { ArrayArchive } from "../../core/io/npz.js";
import { integerRange } from "../probe/model/formats.js";
import type { Manifest, Tap } from "../probe/model/manifest.js";
import { type Recording, recordingIn } from "../probe/model/recording.js";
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
  /** Of an array in an archive, as NumPy names it. */
  type?: string;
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
  /** Where it was recorded at the export. */
  recording?: Recording;
}

export async function readResult(run: ProbeRun, tap: Tap): Promise<Tensor> {
  const { result, shape, elementType, zeroPoint, isUnsigned } = tap;
  const saved = await run.read(result);
  const decode = encodedFloat(elementType);
  if (saved.values.length !== elementCount(shape) || (saved.type !== elementType && !decode)) {
    const found = tensorText({ shape: saved.shape, elementType: saved.type });
    throw new SpirvError(
      "bad-run",
      `${result} is ${found}, not ${tensorText(tap)}, so it is from another probe: run the scenario again`,
    );
  }
  const origin = `${tap.code} ${tap.id}`;
  if (!/^u?int/.test(elementType)) {
    const values = decode ? Float64Array.from(saved.values, decode) : saved.values;
    return { shape, values, scale: 1, hasZero: true, limits: null, origin };
  }
  const [min, max] = integerRange(isUnsigned ? elementType.replace(/^u?/, "u") : elementType);
  const zero = zeroPoint ?? 0;
  const values = Float64Array.from(saved.values).map((value) => (value < min ? value + max + 1 : value) - zero);
  const limits: Tensor["limits"] = max < 2 ** 16 ? [min - zero, max - zero] : null;
  return { shape, values, scale: tap.scale, hasZero: zeroPoint !== null, limits, origin };
}

export function referenceOfRun(run: ProbeRun): Reference {
  const taps = new Map(run.manifest.taps.map((tap) => [tap.key, tap]));
  return { keys: [...taps.keys()], isRun: true, read: (key) => readResult(run, taps.get(key) as Tap) };
}

export async function referenceOfArchive(archive: ArrayArchive, name: string): Promise<Reference> {
  return {
    keys: archive.keys,
    isRun: false,
    read: async (key) => ({ ...(await archive.read(key)), scale: 1, hasZero: true, limits: null, origin: null }),
    recording: (await recordingIn(archive, name)) ?? undefined,
  };
}

/** An interpreter of the same quantised model, such as TFLite's, gives the very integers that the result should hold. */
export function inUnitsOf(result: Tensor, tap: Tap, reference: Tensor): Tensor {
  if (!result.limits || reference.type?.replace("uint", "int") !== tap.elementType.replace("uint", "int"))
    return reference;
  const values = Float64Array.from(reference.values, (value) => value - (tap.zeroPoint ?? 0));
  return { ...result, shape: reference.shape, values };
}

/** Whether it has nothing to hold a result to. */
export const isBlank = ({ values }: Pick<Tensor, "values">): boolean =>
  !Array.prototype.some.call(values, (value: number) => value !== 0 && Number.isFinite(value));
