import type { ExecuTorchPart } from "../../core/graph/executorch.js";
import type { NamePart } from "../../core/graph/names.js";
import { parseName, partLabel } from "../../core/graph/names.js";
import type { Location } from "../../model/location.js";

/** A location's own place, or one of its callers. */
export type Place = Pick<Location, "function" | "file" | "line"> & Partial<Pick<Location, "column">>;

const INSTALLED = /[\\/](site|dist)-packages[\\/]/;
const IN_TORCH = /-packages[\\/]torch[\\/]|(^|[\\/])torch[\\/](nn|ao|fx|export|autograd|utils|functional\.py|_\w+)\b/;

export const isUsersOwn = ({ file }: Place): boolean => !INSTALLED.test(file ?? "") && !IN_TORCH.test(file ?? "");

export const FRAME_CHOICES = ["own", "innermost", "outermost"] as const;

/** Which frame of a Python stack is charged. Torch's own frames are left out, unless there are no others. */
export type FrameChoice = (typeof FRAME_CHOICES)[number];

const isPython = ({ names, tensorNames }: Location): boolean => names.length + tensorNames.length > 0;
const isOutsideTorch = ({ file }: Place): boolean => !IN_TORCH.test(file ?? "");
const baseName = (file: string | null): string => file?.split(/[\\/]/).at(-1) ?? "??";

function outsideTorch(frames: Place[]): Place[] {
  return frames.some(isOutsideTorch) ? frames.filter(isOutsideTorch) : frames;
}

function choose(stack: Place[], choice: FrameChoice): Place {
  const frames = outsideTorch(stack);
  if (choice === "own") return frames.find(({ file }) => !INSTALLED.test(file ?? "")) ?? frames[0];
  return frames[choice === "innermost" ? 0 : frames.length - 1];
}

export const ownPlace = (stack: Place[]): Place => choose(stack, "own");

/** A location's frames, innermost first. From a Python stack, torch's own are left out unless there are no others. */
export function modelFrames(location: Location): Place[] {
  const frames = [location, ...location.callers];
  return isPython(location) ? outsideTorch(frames) : frames;
}

export function chargedFrame(location: Location, choice: FrameChoice): Place {
  return isPython(location) ? choose([location, ...location.callers], choice) : location;
}

/** The line to charge: in a Python stack, the innermost of the user's own code, or else of an installed model. */
export const ownFrame = (location: Location): Place => chargedFrame(location, "own");

/** A Python frame does not say whose `forward` it is, but each module around an operator has one. */
function qualifiedFunction({ stack, moduleClasses }: ExecuTorchPart, choice: FrameChoice): string | null {
  const frame = choose(stack, choice);
  if (frame.function !== "forward") return frame.function;
  const forwards: Place[] = stack.filter((each) => each.function === "forward" && isOutsideTorch(each));
  const classes = moduleClasses.filter((name) => !name.startsWith("torch."));
  const owner = forwards.length === classes.length ? classes[forwards.indexOf(frame)] : undefined;
  return owner ? `${owner.split(".").at(-1)}.forward` : `forward (${baseName(frame.file)}:${frame.line})`;
}

/** The function of the first Python stack in a debug name, such as "Block.forward". */
export function pythonFunction(name: string, choice: FrameChoice): string | null {
  for (const part of parseName(name).parts)
    if (part.kind === "executorch" && part.stack.length > 0) return qualifiedFunction(part, choice);
  return null;
}

/** What a part's costs are summed under. Outside any submodule, a node's name will not do: each delegate reuses it. */
export function costLabel(part: NamePart, module: number): string {
  if (part.kind !== "executorch" || part.modulePath !== null) return partLabel(part);
  if (part.stack.length === 0) return module === 0 ? partLabel(part) : `${partLabel(part)} (module ${module})`;
  const { file, line } = choose(part.stack, "own");
  return `${baseName(file)}:${line}`;
}
