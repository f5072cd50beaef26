import { decode, decodeSync, type EngineName, type SpirvModule } from "spirv-debuginfo";
import { OrdinaryModule } from "./ordinary-decoder.js";

/** A decoded module, as far as the benchmark asks anything of it. */
export interface Answers {
  /** The answer as text, to be checked. */
  lookup(id: number): string;
}

export type Contender = (bytes: Uint8Array) => Answers | Promise<Answers>;

export const CHUNK_BYTES = 65536;

export class OurAnswers implements Answers {
  constructor(private readonly module: SpirvModule) {}

  lookup(id: number): string {
    const location = this.module.lookup(id);
    return location ? (location.names[0] ?? `${location.file}:${location.line} ${location.function}`) : "";
  }
}

async function* chunksOf(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

const whole =
  (engine: EngineName): Contender =>
  (bytes) =>
    new OurAnswers(decodeSync(bytes, { engine }).modules[0]);
const streamed =
  (engine: EngineName): Contender =>
  async (bytes) =>
    new OurAnswers((await decode(chunksOf(bytes), { engine })).modules[0]);

export const CONTENDERS = {
  wasm: whole("wasm"),
  js: whole("js"),
  wasmChunks: streamed("wasm"),
  ordinary: (bytes) => new OrdinaryModule(bytes),
} satisfies Record<string, Contender>;

export type ContenderName = keyof typeof CONTENDERS;

export function expectAnswer(actual: string, expected: string): void {
  if (actual !== expected) throw new Error(`a contender answered "${actual}", not "${expected}"`);
}
