import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { onTestFinished } from "vitest";

/** Until the test ends, calls `before` ahead of each call of a function of `node:fs`. It may throw in its place. */
export function beforeEachCall(name: string, before: (...args) => void) {
  const original = fs[name];
  fs[name] = (...args) => {
    before(...args);
    return original(...args);
  };
  syncBuiltinESMExports();
  const stop = () => {
    fs[name] = original;
    syncBuiltinESMExports();
  };
  onTestFinished(stop);
  return stop;
}
