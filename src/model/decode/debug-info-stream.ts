import { streamInput } from "../../core/io/input.js";
import type { Model } from "../model.js";
import type { SpirvModule } from "../module.js";
import { decodeInput } from "./decode.js";
import type { DecodeOptions } from "./options.js";

/** Options for `DebugInfoStream`. */
export interface DebugInfoStreamOptions extends DecodeOptions {
  /** Called with each module as soon as it is known. It is not awaited. If it fails while the decode runs, so does `model`. */
  onModule?: (module: SpirvModule) => void;
}

/**
 * A transform stream for model loaders: `response.body.pipeThrough(new DebugInfoStream())`.
 * Bytes flow on unchanged while debug info is collected, even if the decode fails or is aborted.
 */
export class DebugInfoStream implements TransformStream<Uint8Array, Uint8Array> {
  /** The same chunks that were written. */
  readonly readable: ReadableStream<Uint8Array<ArrayBuffer>>;
  /** Takes the file's bytes. */
  readonly writable: WritableStream<Uint8Array>;
  /**
   * Settles when the stream ends. A failure may be ignored: it raises no unhandled rejection.
   * With `partial`, a stream that fails or is cancelled gives a partial model.
   */
  readonly model: Promise<Model>;
  /** The modules that have arrived so far, in table order. They stay here whatever happens to the stream. */
  readonly modules: SpirvModule[] = [];

  // Two streams, because a TransformStream's transformer is not told of a cancel or an abort in every browser.
  constructor(options: DebugInfoStreamOptions = {}) {
    const output = new TransformStream<Uint8Array, Uint8Array<ArrayBuffer>>();
    const writer = output.writable.getWriter();
    /** The decoder's pending read. */
    let request: { resolve: (next: IteratorResult<Uint8Array>) => void; reject: (cause: unknown) => void };
    let decoding = true;
    let failure: { cause: unknown } | undefined;
    let onIdle = (): void => {};
    const untilIdle = (): Promise<void> =>
      new Promise((resolve) => {
        onIdle = resolve;
      });
    let idle = untilIdle();

    const next = (): Promise<IteratorResult<Uint8Array>> =>
      new Promise((resolve, reject) => {
        request = { resolve, reject };
        if (failure) reject(failure.cause);
        onIdle();
      });
    const stop = (): void => {
      decoding = false;
      onIdle();
    };
    const onModule = (module: SpirvModule): unknown => {
      this.modules.splice(this.modules.findLastIndex(({ index }) => index < module.index) + 1, 0, module);
      return options.onModule?.(module);
    };
    this.model = decodeInput(streamInput(next, stop), options, onModule, true);
    this.model.catch(() => {});

    /** Resolves once the decoder is done with it, since the loader may change or transfer a chunk. */
    const offer = async (result: IteratorResult<Uint8Array>): Promise<void> => {
      await idle;
      if (!decoding) return;
      idle = untilIdle();
      request.resolve(result);
      await idle;
    };
    const fail = (cause: unknown = "it was cancelled"): void => {
      failure ??= { cause };
      request?.reject(cause);
    };

    this.readable = output.readable;
    this.writable = new WritableStream({
      start(controller) {
        writer.closed.catch((reason) => {
          fail(reason);
          controller.error(reason);
        });
      },
      async write(chunk) {
        await offer({ done: false, value: chunk });
        await writer.write(chunk);
      },
      async close() {
        await offer({ done: true, value: undefined });
        await writer.close();
      },
      abort(reason) {
        fail(reason);
        return writer.abort(reason);
      },
    });
  }
}
