import { isSpirvError, type SpirvError } from "../../core/base/errors.js";
import { gunzip } from "../../core/io/gzip.js";
import { type Input, isUrl, openInput, type Source } from "../../core/io/input.js";
import { Pacer } from "../../core/io/pacing.js";
import { openUrl } from "../../core/io/remote.js";
import { release, watched } from "../../core/io/watched-input.js";
import { Model, type Summary } from "../model.js";
import type { SpirvModule } from "../module.js";
import { type DecodeOptions, withHeadersTied } from "./options.js";
import { Session } from "./session.js";
import { SidecarRead } from "./sidecar-read.js";
import { useStores } from "./store-read.js";

/**
 * The loop around the parser. It reads only while it is being pulled, which is all the back-pressure there is.
 * A source that is `shared` with a loader is never kept waiting for a sidecar or store, and its failure only cuts the file short.
 */
async function* drive(
  source: Input,
  options: DecodeOptions,
  pacer: Pacer,
  shared = false,
): AsyncGenerator<SpirvModule, Summary> {
  const raw = watched(source, pacer, options.onProgress);
  let input: Input = raw;
  let failure: unknown;
  /** What ended the file early, where `partial` allows that. */
  let cut: SpirvError | undefined;
  let sidecar: SidecarRead | undefined;
  try {
    options.signal?.throwIfAborted();
    const session = new Session(options);
    const complete = options.store || options.hashes ? useStores(session, options, pacer) : undefined;
    if (options.sidecar) sidecar = new SidecarRead(options.sidecar, session, options);
    if (sidecar && !shared) await sidecar.done;
    let { reader, parser } = session.start(input.size, input.whole, true);
    let bytes: Uint8Array | null | undefined;
    for (;;) {
      if (sidecar?.failed) await sidecar.done;
      let step: ReturnType<typeof parser.next>;
      try {
        step = parser.next(bytes);
      } catch (error) {
        for (const module of session.takeModules()) yield (await complete?.(module).catch(() => module)) ?? module;
        // Too little arrived even for a partial model, and the cause of that says more.
        throw cut?.code === "source-failed" ? cut : error;
      }
      if ((sidecar || complete) && shared && step.done && step.value !== "gzip") {
        await release(source);
        await sidecar?.done;
      }
      // A file's next read is never long in coming, and usually brings the module's input names.
      if (
        session.hasModules &&
        (step.done || (!(complete && shared) && (step.value.kind === "pause" || !reader.seekable)))
      )
        // Not `yield*`, which replaces an error that is thrown in, since an array's iterator cannot take it.
        for (const module of session.takeModules()) yield complete ? await complete(module) : module;
      const turn = pacer.breathe();
      if (turn) await turn;

      bytes = undefined;
      if (step.done) {
        if (step.value !== "gzip") {
          raw.finish();
          return {
            ...step.value,
            partial: step.value.partial || !!cut,
            engine: session.engine.name,
            vgfs: session.vgfs,
          };
        }
        input = gunzip(raw, reader.received(), session.limits);
        ({ reader, parser } = session.start(Infinity, undefined, false));
      } else if (step.value.kind === "pause") {
        if (input.whole) raw.advance(step.value.bytes);
      } else {
        try {
          bytes = await input.read(step.value.offset, step.value.length, step.value.ahead);
        } catch (error) {
          if (!options.partial || !isSpirvError(error)) throw error;
          if (error.code === "truncated" ? input === raw : !shared || error.code !== "source-failed") throw error;
          cut = error;
          bytes = null;
        }
      }
    }
  } catch (error) {
    failure = error;
    throw error;
  } finally {
    sidecar?.cancel(failure);
    if (input !== raw) await release(input, failure);
    await release(source, failure);
  }
}

async function open(source: Source, options: DecodeOptions): Promise<Input> {
  return isUrl(source) ? openUrl(source, options) : openInput(source);
}

/**
 * Yields each module as soon as it is known, before the weights that follow it.
 * Nothing is read while the caller is busy, and stopping early cancels the source.
 */
export async function* streamModules(source: Source, options: DecodeOptions = {}): AsyncGenerator<SpirvModule, void> {
  const settings = withHeadersTied(options, source);
  yield* drive(await open(source, settings), settings, new Pacer(options.signal));
}

export async function decodeInput(
  input: Input,
  options: DecodeOptions,
  onModule?: (module: SpirvModule) => void,
  shared?: boolean,
): Promise<Model> {
  const modules: SpirvModule[] = [];
  const pacer = new Pacer(options.signal);
  const driver = drive(input, withHeadersTied(options), pacer, shared);
  for (;;) {
    const next = await driver.next();
    if (next.done) {
      pacer.throwIfStopped();
      return new Model(next.value, modules);
    }
    modules.push(next.value);
    try {
      pacer.watch(onModule?.(next.value));
    } catch (error) {
      await driver.throw(error);
    }
  }
}

/**
 * Decodes a `.spv`, `.vgf` or `.pte`, gzipped or not, from any source. A stream's weights are never kept, and a URL's
 * are not fetched; a whole buffer is borrowed.
 */
export async function decode(source: Source, options: DecodeOptions = {}): Promise<Model> {
  const settings = withHeadersTied(options, source);
  return decodeInput(isUrl(source) ? await open(source, settings) : openInput(source), settings);
}
