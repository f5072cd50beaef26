// A sidecar may be the only copy of its debug info, so no output replaces one unasked.
import { SpirvError } from "../core/base/errors.js";
import { isSidecar } from "../core/containers/mix-ups.js";
import { startOf } from "./walk.js";

export function refusal(fault: string, cause?: unknown): SpirvError {
  const message = `${fault}: give another name, or replace it with the option "force"`;
  return new SpirvError("cannot-write", message, undefined, { cause });
}

export function expectNoSidecarAt(path: string, canBeForced = false): void {
  let start: Uint8Array;
  try {
    start = startOf(path);
  } catch {
    // An output need not be readable.
    return;
  }
  if (!isSidecar(start)) return;
  const fault = `${path} is a sidecar, which may be the only copy of its debug info`;
  throw canBeForced ? refusal(fault) : new SpirvError("cannot-write", `${fault}: give another name`);
}
