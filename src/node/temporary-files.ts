// Files that must not outlive the process. Signals are caught only while there are some.
import { rmSync } from "node:fs";

export const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const paths = new Set<string>();

function removeAll(): void {
  for (const path of paths) removeTemporary(path);
}

function onSignal(signal: NodeJS.Signals): void {
  // A program with a handler of its own decides for itself whether to stop.
  process.off(signal, onSignal);
  if (process.listenerCount(signal) > 0) return;
  removeAll();
  process.kill(process.pid, signal);
}

export function addTemporary(path: string): void {
  if (paths.size === 0) {
    for (const signal of SIGNALS) process.prependListener(signal, onSignal);
    process.on("exit", removeAll);
  }
  paths.add(path);
}

/** Removes the file, if it has not been renamed. */
export function removeTemporary(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {}
  paths.delete(path);
  if (paths.size > 0) return;
  for (const signal of SIGNALS) process.off(signal, onSignal);
  process.off("exit", removeAll);
}
