// The calls of `spirv-debuginfo/lookup`.
import { drive } from "../driver/drive.js";
import { LoaderStream, type StreamOptions } from "../driver/loader-stream.js";
import type { ReadOptions } from "../driver/options.js";
import { Session } from "../driver/session.js";
import { type Input, openInput } from "../io/input.js";
import { openSource, type Source } from "../io/source.js";
import { LookupModel } from "./model.js";
import { LookupModule } from "./module.js";

/** Options for `DebugInfoStream`. */
export interface LookupStreamOptions extends ReadOptions, StreamOptions<LookupModule> {}

/** Left unread, these would give a stripped module with no lines, or a refused request, and no reason. */
const MAIN_OPTIONS = ["sidecar", "store", "headers", "timeout", "fetch"];

function sessionFor(options: ReadOptions): Session {
  const [name] = Object.entries(options).find(([key, value]) => value && MAIN_OPTIONS.includes(key)) ?? [];
  if (name) throw new RangeError(`the option "${name}" needs the entry point "spirv-debuginfo"`);
  return new Session(options);
}

function open(source: Source, { pacer }: Session): Promise<Input> {
  return openSource(source, pacer, async (url) => openInput(await fetch(url, { signal: pacer.signal })));
}

async function collect(
  input: Input,
  session: Session,
  onModule?: (module: LookupModule) => unknown,
): Promise<LookupModel> {
  const modules: LookupModule[] = [];
  for await (const found of drive(input, session)) {
    const module = new LookupModule(found, session.limits.nesting);
    modules.push(module);
    session.pacer.watch(onModule?.(module));
  }
  session.pacer.throwIfStopped();
  return new LookupModel(session.summary, modules);
}

/**
 * Decodes a `.spv`, `.vgf` or `.pte`, gzipped or not. A stream's weights are never kept, and a whole buffer is borrowed.
 * @example
 * const { modules } = await decode(fetch("model.vgf"));
 * console.log(modules[0].lookup(59)?.layer);
 * @group Start here
 */
export async function decode(source: Source, options: ReadOptions = {}): Promise<LookupModel> {
  const session = sessionFor(options);
  return collect(await open(source, session), session);
}

/**
 * Yields each module of a file as soon as it is known, before the weights that follow it.
 * Nothing is read while the caller is busy, and stopping early cancels the source.
 * @example
 * for await (const module of streamModules(response)) console.log(module.lookup(59)?.layer);
 * @group Start here
 */
export async function* streamModules(source: Source, options: ReadOptions = {}): AsyncGenerator<LookupModule, void> {
  const session = sessionFor(options);
  for await (const found of drive(await open(source, session), session))
    yield new LookupModule(found, session.limits.nesting);
}

/**
 * A transform stream for model loaders. Bytes flow on unchanged while debug info is collected, even if the decode fails or is aborted.
 * @example
 * const debugInfo = new DebugInfoStream();
 * await load(response.body.pipeThrough(debugInfo));
 * const { modules } = await debugInfo.model;
 * @group Start here
 */
export class DebugInfoStream extends LoaderStream<LookupModule, LookupModel> {
  constructor(options: LookupStreamOptions = {}) {
    super(options, async (input, onModule) => collect(input, sessionFor(options), onModule));
  }
}
