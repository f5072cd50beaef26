import { onTestFinished, vi } from "vitest";

/** Until the test ends, the library's pauses between requests end at once. Gives how long each would have been. */
export function skipPauses(): number[] {
  const pauses: number[] = [];
  const { setTimeout } = globalThis;
  const spy = vi.spyOn(globalThis, "setTimeout").mockImplementation((callback, milliseconds, ...rest) => {
    // The timers of fetch and of the test runner keep their time.
    if (!/at pause .*http\.ts/.test(new Error().stack)) return setTimeout(callback, milliseconds, ...rest);
    pauses.push(milliseconds);
    return setTimeout(callback);
  });
  onTestFinished(() => spy.mockRestore());
  return pauses;
}
