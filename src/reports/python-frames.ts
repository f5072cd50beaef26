import type { Location } from "../index.js";

/** A location's own place, or one of its callers. */
export type Place = Pick<Location, "function" | "file" | "line"> & Partial<Pick<Location, "column">>;

const INSTALLED = /[\\/](site|dist)-packages[\\/]/;
const IN_TORCH = /-packages[\\/]torch[\\/]|(^|[\\/])torch[\\/](nn|ao|fx|export|autograd|utils|functional\.py|_\w+)\b/;

export const isUsersOwn = ({ file }: Place): boolean => !INSTALLED.test(file ?? "") && !IN_TORCH.test(file ?? "");

/** A location's frames, innermost first. From a Python stack, torch's own are left out unless there are no others. */
export function modelFrames(location: Location): Place[] {
  const frames = [location, ...location.callers];
  const isPython = location.names.length + location.tensorNames.length > 0;
  const outsideTorch = isPython ? frames.filter(({ file }) => !IN_TORCH.test(file ?? "")) : frames;
  return outsideTorch.length > 0 ? outsideTorch : frames;
}

/** The line to charge: in a Python stack, the innermost of the user's own code, or else of an installed model. */
export function ownFrame(location: Location): Place {
  if (location.names.length + location.tensorNames.length === 0) return location;
  const frames = modelFrames(location);
  return frames.find(({ file }) => !INSTALLED.test(file ?? "")) ?? frames[0];
}
