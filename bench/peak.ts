import { readFileSync } from "node:fs";

/** Linux's own figure, where there is one: maxRSS there also counts the parent that forked this process. */
export function peakBytes(): number {
  const status = process.platform === "linux" ? readFileSync("/proc/self/status", "utf8") : "";
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS);
}
