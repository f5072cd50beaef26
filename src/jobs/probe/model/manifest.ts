// probe.json: what the results in a probe's folder are.
import { decodeUtf8 } from "../../../core/base/bytes.js";
import { SpirvError } from "../../../core/base/errors.js";
import { hasFormat } from "./formats.js";

export const MANIFEST = "probe.json";
const FORMAT = "spirv-debuginfo-probe";
const VERSION = 1;
const ROLES = ["result", "before a clamp", "perhaps", "inside", "unnamed"] as const;

/** A layer whose result a probe saves. */
export interface ProbedLayer {
  /** As `size` and `profile` name it. */
  layer: string;
  /** The index of its SPIR-V module. */
  module: number;
  /** The layer's last operator. */
  id: number;
  /** That operator's name, such as "RESCALE". */
  op: string;
  /** The source file of that operator; in a Python stack, of the innermost frame of your own code. */
  file: string | null;
  /** Its line there. */
  line: number | null;
  /** The .npy file that the run writes, in the probe's folder. */
  result: string;
  /** Such as "int8". */
  elementType: string;
  /** As the graph has it, so a convolution's channels are last. */
  shape: number[];
}

/** A place that could be the cause of a wrong result. */
export interface Suspect {
  /** As `size` and `profile` name it. */
  layer: string;
  /** Its source file. */
  file: string | null;
  /** Its line there. */
  line: number | null;
}

export const distinctPlaces = (places: Suspect[]): Suspect[] => [
  ...new Map(places.map(({ layer, file, line }) => [`${layer} ${file} ${line}`, { layer, file, line }])).values(),
];

export interface Tap extends ProbedLayer {
  /** As a `Layer` has it. */
  key: string;
  /**
   * What it is to the PyTorch module of that key: its "result"; its result "before a clamp", as for an add that a ReLU
   * follows; "perhaps" its result, since CPU operators follow; or a value "inside" it. An "unnamed" one is in no module.
   */
  role: (typeof ROLES)[number];
  /** Whether it is the first output of the whole model. */
  isModelOutput: boolean;
  /** The nearest taps that it is computed from, by position. */
  after: number[];
  /** The work between those and it, whose results are not saved. */
  through?: Suspect[];
  zeroPoint: number | null;
  isUnsigned: boolean;
  /** Only at a delegate's edge does a file say. */
  scale: number | null;
  /** The SHA-256 of its module. Two runs of the same one have the same scales. */
  code: string;
}

export interface Manifest {
  /** The SHA-256 of the file that was probed. */
  model: string;
  /** Of a `.pte`: the method, and which of its delegates the scenario runs, in order. */
  method: string | null;
  delegates: number[];
  /** The key of each call of a PyTorch module that has operators, probed or not. */
  modules: string[];
  taps: Tap[];
  /** With a recorded reference: the id of its graph. Each tap's key is then a node's name. */
  graph?: number;
  hasEveryLayer: boolean;
  /** Every other file that the probe wrote, or that its run writes. */
  files: string[];
  /** The SHA-256 of each timings file that was in the folder, or in one inside it, before the probe. */
  earlierTimings?: string[];
}

export function manifestText(manifest: Manifest): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, ...manifest }, null, 1)}\n`;
}

/** Only a name in the folder itself, since these files are read and deleted. */
const isFileName = (name: unknown): boolean => typeof name === "string" && /^\w[\w.-]*$/.test(name);
const isListOf = (list: unknown, type: string): boolean =>
  Array.isArray(list) && list.every((each) => typeof each === type);

function isSound({ delegates, modules, taps, files, earlierTimings = [] }: Manifest): boolean {
  const isTap = (tap: Tap, at: number): boolean =>
    isFileName(tap.result) &&
    isListOf([tap.key, tap.layer], "string") &&
    isListOf(tap.shape, "number") &&
    ROLES.includes(tap.role) &&
    isListOf([tap.scale ?? 0, tap.zeroPoint ?? 0], "number") &&
    hasFormat(tap) &&
    (tap.through ?? []).every(({ layer }) => typeof layer === "string") &&
    tap.after.every((earlier) => Number.isInteger(earlier) && earlier >= 0 && earlier < at);
  return (
    isListOf(delegates, "number") &&
    [modules, earlierTimings].every((list) => isListOf(list, "string")) &&
    taps.every(isTap) &&
    files.every(isFileName)
  );
}

export function parseManifest(bytes: Uint8Array, name: string): Manifest {
  let version: unknown;
  try {
    const manifest = JSON.parse(decodeUtf8(bytes).trim());
    version = manifest.format === FORMAT ? manifest.version : undefined;
    if (version === VERSION && isSound(manifest)) return manifest;
  } catch {
    // Text that is not JSON, and JSON that lacks a list, get the same message.
  }
  const fault = typeof version === "number" && version > VERSION ? "is from a later release" : "is damaged";
  throw new SpirvError("bad-run", `${name} ${fault}: run probe again`, 0);
}
