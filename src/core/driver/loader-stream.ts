import type { Input } from "../io/input.js";
import type { ReadOptions } from "./options.js";
import { Tap } from "./tap.js";

/** What a `DebugInfoStream` takes, besides the options of a decode. */
export interface StreamOptions<Module> {
  /** Called with each module as soon as it is known. It is not awaited. If it fails while the decode runs, so does `model`. */
  onModule?: (module: Module) => void;
  /** The file's size, for `onProgress`. A stream does not know its own. */
  totalBytes?: number | null;
}

export type InputDecoder<Module, Model> = (input: Input, onModule: (module: Module) => unknown) => Promise<Model>;

/** What the `DebugInfoStream` of each entry point has. */
export abstract class LoaderStream<Module extends { index: number }, Model> {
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
  readonly modules: Module[] = [];

  /** @internal */
  constructor(options: ReadOptions & StreamOptions<Module>, decode: InputDecoder<Module, Model>) {
    const tap = new Tap();
    this.readable = tap.readable;
    this.writable = tap.writable;
    const onModule = (module: Module): unknown => {
      this.modules.splice(this.modules.findLastIndex(({ index }) => index < module.index) + 1, 0, module);
      return options.onModule?.(module);
    };
    const input = { ...tap.input, expectedSize: Number(options.totalBytes) || null };
    this.model = decode(input, onModule).finally(() => tap.stop());
    this.model.catch(() => {});
  }
}
