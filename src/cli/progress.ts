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
