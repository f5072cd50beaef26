// How much quantising loses at each layer of a recorded reference. It needs no run.

import { cached } from "../../../core/base/collections.js";
import type { Quantization } from "../../../core/containers/found.js";
import type { ArrayArchive } from "../../../core/io/npz.js";
import { quantize } from "../../probe/model/inputs.js";
import type { RecordedLayer, Recording } from "../../probe/model/recording.js";
import { type LostChannels, lostChannels } from "../channels.js";
import { SAME_ORDER } from "../layouts.js";
import { NO_CLAMP, type Score, score } from "../score.js";
import { isBlank, type Tensor } from "../tensors.js";

export interface Loss {
  /** From exact inputs, and with all that it inherits. Both are against the float model. */
  own: Score;
  total: Score;
  /** The channels that its own scale rounds away. */
  ownLost: LostChannels | null;
  totalLost: LostChannels | null;
}

export function tensorOf(shape: number[], values: ArrayLike<number>, quantization: Quantization | null): Tensor {
  if (!quantization) return { shape, values, scale: 1, hasZero: true, limits: null, origin: null };
  const { scale, zeroPoint, min, max } = quantization;
  const steps = Float64Array.from(values, (value) => value - zeroPoint);
  return { shape, values: steps, scale, hasZero: true, limits: [min - zeroPoint, max - zeroPoint], origin: null };
}

const keysOf = new WeakMap<ArrayArchive, Set<string>>();

export async function readRecorded(
  { arrays }: Recording,
  key: string,
  quantization: Quantization | null = null,
): Promise<Tensor | null> {
  const array = cached(keysOf, arrays, () => new Set(arrays.keys)).has(key) ? await arrays.read(key) : null;
  return array && tensorOf(array.shape, array.values, quantization);
}

const against = (result: Tensor, reference: Tensor): Score =>
  score({ result, reference, layout: SAME_ORDER, clamp: NO_CLAMP });

const lostIn = ({ shape, values, scale, limits }: Tensor, float: Tensor): LostChannels | null =>
  limits &&
  lostChannels(
    shape,
    Float64Array.from(values, (value) => value * (scale ?? 1)),
    float.values,
  );

/** A view, a pool or a concatenation has the scale of its input, so its rounding was done there. */
function isRoundedHere({ quantization: own, inputs }: RecordedLayer): boolean {
  return !inputs.some(
    ({ quantization }) => quantization?.scale === own?.scale && quantization?.zeroPoint === own?.zeroPoint,
  );
}

/** Null if the float model has no such value, or it is all zeros or NaNs. */
export async function lossOf(recording: Recording, layer: RecordedLayer): Promise<Loss | null> {
  const { key, nodes, quantization } = layer;
  const [float, alone] = [await readRecorded(recording, `float/${key}`), await readRecorded(recording, `alone/${key}`)];
  const exported = await readRecorded(recording, `exported/${key}`, quantization);
  if (
    !float ||
    !alone ||
    !exported ||
    isBlank(float) ||
    [alone, exported].some(({ values }) => values.length !== float.values.length)
  )
    return null;
  const rounded =
    quantization && isRoundedHere(layer)
      ? tensorOf(
          alone.shape,
          Float64Array.from(alone.values, (value) => quantize(value, quantization)),
          quantization,
        )
      : alone;
  let own = against(rounded, float);
  // The weights are those of the node that the activation is fused with.
  for (const node of nodes.slice(0, -1)) {
    const [before, wanted] = [
      await readRecorded(recording, `alone/${node}`),
      await readRecorded(recording, `float/${node}`),
    ];
    const earlier = before && wanted && against(before, wanted);
    if (earlier && earlier.sqnr < own.sqnr) own = earlier;
  }
  return {
    own,
    total: against(exported, float),
    ownLost: lostIn(rounded, float),
    totalLost: layer.isOutput ? lostIn(exported, float) : null,
  };
}
