import { UsageError } from "./arguments.js";

export function expectFreeStdin(file: string): void {
  if (file === "-") throw new UsageError("standard input cannot be both the file and the lines to answer");
}

/** The complete lines of each chunk of standard input as it comes, with their line ends, and undecoded. */
export async function* stdinLines(): AsyncGenerator<Buffer[]> {
  let unfinished: Buffer[] = [];
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    const lines: Buffer[] = [];
    let start = 0;
    for (let end = chunk.indexOf(10) + 1; end > 0; end = chunk.indexOf(10, start) + 1) {
      const line = chunk.subarray(start, end);
      lines.push(unfinished.length > 0 ? Buffer.concat([...unfinished, line]) : line);
      unfinished = [];
      start = end;
    }
    if (start < chunk.length) unfinished.push(chunk.subarray(start));
    yield lines;
  }
  if (unfinished.length > 0) yield [Buffer.concat(unfinished)];
}

/** A line's text. PowerShell pipes UTF-16, in which ASCII is plain once the NULs and the mark are gone. */
export function lineText(line: Buffer): string {
  return line.toString("utf8", 0, 1 << 24).replace(/^[\uFEFF\uFFFD]+|\0/g, "");
}
