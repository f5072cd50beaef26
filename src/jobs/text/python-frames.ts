import type { ExecuTorchPart } from "../../core/graph/executorch.js";
import type { NamePart } from "../../core/graph/names.js";
import { parseName, partLabel } from "../../core/graph/names.js";
import { isOutsideTorch, isUsersOwn, preferring } from "../../core/graph/own-frames.js";
import type { Location } from "../../core/lookup/location.js";

/** A location's own place, or one of its callers. */
export type Place = Pick<Location, "function" | "file" | "line"> & Partial<Pick<Location, "column">>;

export const FRAME_CHOICES = ["own", "innermost", "outermost"] as const;

/** Which frame of a Python stack is charged. Torch's own frames are left out, unless there are no others. */
export type FrameChoice = (typeof FRAME_CHOICES)[number];

const isPython = ({ names, tensorNames }: Location): boolean => names.length + tensorNames.length > 0;
const baseName = (file: string | null): string => file?.split(/[\\/]/).at(-1) ?? "??";

function choose(stack: Place[], choice: FrameChoice): Place {
  const frames = preferring(stack, isOutsideTorch);
  if (choice === "own") return frames.find(isUsersOwn) ?? frames[0];
  return frames[choice === "innermost" ? 0 : frames.length - 1];
}

export const ownPlace = (stack: Place[]): Place => choose(stack, "own");

/** A location has only the user's frames of the stack that it came from. Its names have the rest. */
function wholeStack(location: Location): Place[] {
  const names = location.function === null ? [] : [...location.names, ...location.tensorNames];
  for (const name of names)
    for (const part of parseName(name).parts)
      if (part.kind === "executorch" && part.stack.length > 0) return part.stack;
  return [location, ...location.callers];
}

/** A location's frames, innermost first. Of a Python stack, they are all but torch's own, unless there are no others. */
export function modelFrames(location: Location): Place[] {
  return isPython(location) ? preferring(wholeStack(location), isOutsideTorch) : [location, ...location.callers];
}

/** The location's own, but of a model that is all installed, not torch's either. */
export function shownFrames(location: Location): Place[] {
  const frames = [location, ...location.callers];
  return isPython(location) ? preferring(frames, isOutsideTorch) : frames;
}

export function chargedFrame(location: Location, choice: FrameChoice): Place {
  if (!isPython(location)) return location;
  return choose(choice === "own" ? [location, ...location.callers] : wholeStack(location), choice);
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
