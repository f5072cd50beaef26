// The streaming driver. It reads, parses and yields, and reads only while it is being pulled.
import { isSpirvError, type SpirvError } from "../base/errors.js";
import type { FoundModule } from "../containers/found.js";
import { gunzip } from "../io/gzip.js";
import type { Input } from "../io/input.js";
import type { Parse, Step } from "../io/reader.js";
import { release, watched } from "../io/watched-input.js";
import type { Session } from "./session.js";

/** A download that breaks off is a file that is cut short. */
function endsFileEarly(error: unknown): error is SpirvError {
  return isSpirvError(error, "truncated") || isSpirvError(error, "source-failed");
}

/** Gives a parser the bytes that it asks for, and yields the modules that it finds. */
async function* feed<T>(parser: Parse<T>, input: Input, session: Session): AsyncGenerator<FoundModule, T> {
  const { found, pacer, options, summary } = session;
  let cut: SpirvError | undefined;
  const endEarly = (error: unknown): null => {
    if (!options.partial || !endsFileEarly(error)) throw error;
    [cut, summary.partial] = [error, true];
    return null;
  };
  for (let bytes: Uint8Array | null = null; ; ) {
    let step: IteratorResult<Step, T>;
    try {
      step = parser.next(bytes);
    } catch (error) {
      yield* found.splice(0);
      // If too little arrived even for a partial model, the cause of that says more.
      throw cut ?? error;
    }
    // A file's next read is never long in coming, and usually brings the module's input names.
    const isFileRead = !step.done && step.value.kind === "read" && input.size !== Infinity;
    if (!isFileRead && found.length > 0) yield* found.splice(0);
    const turn = pacer.breathe();
    if (turn) await turn;
    if (step.done) return step.value;
    const request = step.value;
    if (request.kind === "pause") input.used?.(request.bytes);
    else bytes = await input.read(request.offset, request.length, request.ahead).catch(endEarly);
  }
}

/** Yields each module of a file as soon as it has been scanned, and fills in `session.summary`. It always closes the source. */
export async function* drive(source: Input, session: Session): AsyncGenerator<FoundModule, void> {
  const input = watched(source, session.pacer, session.options.onProgress);
  let unpacked: Input | undefined;
  let failure: unknown;
  try {
    session.pacer.throwIfStopped();
    const reader = session.readerOf(input);
    const isGzip = yield* feed(session.parse(reader, true), input, session);
    if (isGzip) {
      unpacked = gunzip(input, reader.received(), session.limits);
      yield* feed(session.parse(session.readerOf(unpacked), false), unpacked, session);
    }
    input.finish();
  } catch (error) {
    failure = error;
    throw error;
  } finally {
    if (unpacked) await release(unpacked, failure);
    await release(source, failure);
  }
}
