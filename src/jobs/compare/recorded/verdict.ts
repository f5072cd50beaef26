// The verdict on a run that is held to a recorded reference. It asks two questions in turn:
// does the device differ from the exported graph, and does that graph differ from the float model?

/** Ratios are in dB. */
export interface Figures {
  /** The layers that it is computed from, by position. */
  inputs: number[];
  isOutput: boolean;
  isQuantised: boolean;
  /** The power of the device's error, over that which rounding explains. Null if it was not probed. */
  excess: number | null;
  /** Whether its result leaves a delegate. */
  isEdge: boolean;
  /** Against the float model: from exact inputs, with all that it inherits, and that again less the mean. Null if there is no such value. */
  loss: { own: number; total: number; likeness: number; losesChannels: boolean; hasLostChannels: boolean } | null;
}

/** Layers are given by position, and -1 is none. */
export interface Judgement {
  verdict: "wrong" | "sound" | "unchecked";
  cause: "device" | "layer" | "channels" | "drift" | null;
  first: number;
  suspects: number[];
  /** The model's worst output. */
  output: number;
}

/** Once two sides differ by a step, they round apart, which doubles the power of the error. Ten dB over rounding is a fault. */
export const DIFFERS = 10;
const STILL_SHOWS = 3;
/** An output at least this good is sound, whatever any layer loses. */
export const GOOD_OUTPUT = { quantised: 20, float: 45 };
/** Sound layers of eight bits keep 20 to 50 dB by themselves. */
export const POOR_LAYER = { quantised: 15, float: 45 };
/** An output under this is wrong, however many layers it took. */
const DRIFTED = 10;
/** A layer that loses nearly as much as the worst could be the cause too. */
const NEARLY = 6;
const MOST_SUSPECTS = 5;

/** A layer and all that it is computed from or, with `stopsAt`, only as far back as the layers that pass it. */
function ancestorsOf(layers: Figures[], start: number, stopsAt: (layer: Figures) => boolean = () => false): number[] {
  const found = new Set([start]);
  for (const at of found) for (const earlier of layers[at].inputs) if (!stopsAt(layers[earlier])) found.add(earlier);
  return [...found].sort((a, b) => a - b);
}

/** The layers from which a difference lasts to a delegate's output. One that ends sooner is another value, such as one that a pass has rescaled. */
export function lastingDifferences(layers: Figures[]): number[] {
  const agrees = ({ excess }: Figures): boolean => excess !== null && excess <= STILL_SHOWS;
  const edges = [...layers.keys()].filter((at) => layers[at].isEdge && !agrees(layers[at]));
  const lasting = new Set(edges.flatMap((at) => ancestorsOf(layers, at, agrees)));
  return [...layers.keys()].filter((at) => lasting.has(at) && (layers[at].excess ?? 0) > DIFFERS);
}

function judgeDevice(layers: Figures[]): Omit<Judgement, "output"> | undefined {
  const [first] = lastingDifferences(layers);
  if (first === undefined) return undefined;
  const unprobed = ancestorsOf(layers, first, ({ excess, inputs }) => excess !== null || inputs.length === 0);
  return { verdict: "wrong", cause: "device", first, suspects: unprobed.slice(0, -1).slice(-MOST_SUSPECTS) };
}

function judgeOutput(layers: Figures[], output: number): Omit<Judgement, "output"> | undefined {
  const { total = 0, likeness = 0, hasLostChannels } = layers[output].loss ?? {};
  const ownOf = (at: number): number => layers[at].loss?.own ?? Infinity;
  const before = ancestorsOf(layers, output);
  const [worst, ...rest] = before.toSorted((a, b) => ownOf(a) - ownOf(b));
  const kind = before.some((at) => layers[at].isQuantised) ? "quantised" : "float";
  if (likeness < GOOD_OUTPUT[kind] && ownOf(worst) < POOR_LAYER[kind]) {
    // A layer that the float model lacks has no loss of its own, and passes its error to the next that has.
    const unmatched = ancestorsOf(layers, worst, ({ loss, inputs }) => !!loss || inputs.length === 0).slice(0, -1);
    const suspects = [...unmatched.reverse(), ...rest.filter((at) => ownOf(at) < ownOf(worst) + NEARLY)];
    return { verdict: "wrong", cause: "layer", first: worst, suspects: suspects.slice(0, MOST_SUSPECTS) };
  }
  if (total < DRIFTED)
    return { verdict: "wrong", cause: "drift", first: -1, suspects: [worst, ...rest].slice(0, MOST_SUSPECTS) };
  const losing = before.filter((at) => layers[at].loss?.losesChannels);
  return hasLostChannels
    ? {
        verdict: "wrong",
        cause: "channels",
        first: losing.at(-1) ?? output,
        suspects: losing.slice(0, -1).slice(-MOST_SUSPECTS),
      }
    : undefined;
}

export function judge(layers: Figures[]): Judgement {
  const outputs = [...layers.keys()]
    .filter((at) => layers[at].isOutput && layers[at].loss)
    .sort((a, b) => (layers[a].loss?.total ?? 0) - (layers[b].loss?.total ?? 0));
  const [worst = -1] = outputs;
  const ofDevice = judgeDevice(layers);
  if (ofDevice) return { ...ofDevice, output: worst };
  for (const output of outputs) {
    const judgement = judgeOutput(layers, output);
    if (judgement) return { ...judgement, output };
  }
  const isChecked = worst >= 0 && layers.some(({ excess }) => excess !== null);
  return { verdict: isChecked ? "sound" : "unchecked", cause: null, first: -1, suspects: [], output: worst };
}
