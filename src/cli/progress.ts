import type { Progress } from "../core/driver/options.js";

const QUIET_MS = 400;
const REDRAW_MS = 100;

let isShown = false;

export function clearProgress(): void {
  if (isShown) process.stderr.write("\r\x1b[K");
  isShown = false;
}

/** Runs `work` with a line of progress on stderr, if that is a terminal and the work is long. */
export async function withStatusLine<T>(work: (show: (text: string) => void) => Promise<T>): Promise<T> {
  let due = Date.now() + QUIET_MS;
  try {
    return await work((text) => {
      if (Date.now() < due || !process.stderr.isTTY) return;
      due = Date.now() + REDRAW_MS;
      isShown = true;
      process.stderr.write(`\r\x1b[K${text}`);
    });
  } finally {
    clearProgress();
  }
}

export function withProgress<T>(work: (onProgress: (progress: Progress) => void) => Promise<T>): Promise<T> {
  const mebibytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MiB`;
  return withStatusLine((show) =>
    work(({ bytesRead, totalBytes }) => {
      const share = totalBytes ? ` of ${mebibytes(totalBytes)} (${Math.floor((100 * bytesRead) / totalBytes)}%)` : "";
      show(`reading ${mebibytes(bytesRead)}${share}`);
    }),
  );
}
