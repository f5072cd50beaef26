// The main entry point's decodes: the core's driver, with an address in front of it and symbols behind it.
import { drive } from "../../core/driver/drive.js";
import { LoaderStream, type StreamOptions } from "../../core/driver/loader-stream.js";
import type { Input } from "../../core/io/input.js";
import { Pacer } from "../../core/io/pacing.js";
import { openUrl } from "../../core/io/remote.js";
import { openSource, type Source } from "../../core/io/source.js";
import { Model } from "../model.js";
import type { SpirvModule } from "../module.js";
import { type DecodeOptions, withHeadersTied } from "./options.js";
import { moduleOf, sessionFor } from "./sessions.js";
import { Symbols } from "./symbols.js";

/** Options for `DebugInfoStream`. */
export interface DebugInfoStreamOptions extends DecodeOptions, StreamOptions<SpirvModule> {}

function open(source: Source, options: DecodeOptions): Promise<Input> {
  return openSource(source, new Pacer(options.signal), (url) => openUrl(url, options));
}

/**
 * The file is read on while a module waits for its sidecar or store, so that a loader which shares it is never held up.
 * It is opened last, so that a wrong option leaves nothing open.
 */
export async function decodeInput(
  openInput: () => Input | Promise<Input>,
  options: DecodeOptions,
  onModule?: (module: SpirvModule) => unknown,
): Promise<Model> {
  const session = sessionFor(options);
  const { pacer } = session;
  const symbols = new Symbols(session, options);
  const modules: SpirvModule[] = [];
  const add = (module: SpirvModule): void => {
    modules.push(module);
    pacer.watch(onModule?.(module));
  };
  let described = symbols.ready;
  try {
    for await (const found of drive(await openInput(), session)) {
      if (symbols.areAwaited) described = described.then(() => symbols.describe(found)).then(add);
      else add(moduleOf(found, session, options));
      pacer.watch(described);
    }
    await described;
    pacer.throwIfStopped();
    return new Model(session.summary, modules);
  } finally {
    symbols.cancel();
  }
}

/**
 * Decodes a `.spv`, `.vgf` or `.pte`, gzipped or not, from any source. A stream's weights are never kept, and those
 * at an address are not fetched. A whole buffer is borrowed.
 * @example
 * const { modules } = await decode("https://example.com/model.vgf");
 * console.log(modules[0].lookup(59)?.layer);
 * @group Start here
 */
export async function decode(source: Source, options: DecodeOptions = {}): Promise<Model> {
  const settings = withHeadersTied(options, source);
  return decodeInput(() => open(source, settings), settings);
}

/**
 * Yields each module of a file as soon as it is known, before the weights that follow it.
 * Nothing is read while the caller is busy, and stopping early cancels the source.
 * @example
 * for await (const module of streamModules(response)) console.log(module.lookup(59)?.layer);
 * @group Start here
 */
export async function* streamModules(source: Source, options: DecodeOptions = {}): AsyncGenerator<SpirvModule, void> {
  const settings = withHeadersTied(options, source);
  const session = sessionFor(settings);
  const symbols = new Symbols(session, settings);
  try {
    for await (const found of drive(await open(source, settings), session)) yield await symbols.describe(found);
    await symbols.ready;
  } finally {
    symbols.cancel();
  }
}

/**
 * A transform stream for model loaders. Bytes flow on unchanged while debug info is collected, even if the decode fails or is aborted.
 * @example
 * const debugInfo = new DebugInfoStream({ store: "https://example.com/symbols" });
 * await load(response.body.pipeThrough(debugInfo));
 * const { modules } = await debugInfo.model;
 * @group Start here
 */
export class DebugInfoStream extends LoaderStream<SpirvModule, Model> {
  constructor(options: DebugInfoStreamOptions = {}) {
    super(options, async (input, onModule) => decodeInput(() => input, withHeadersTied(options), onModule));
  }
}
