import { Column, NO_BYTES } from "../base/collections.js";
import { type Limits, limitExceeded } from "../base/limits.js";
import type { Input } from "./input.js";
import type { Pacer } from "./pacing.js";
import { release, watched } from "./watched-input.js";

/** `inspect` is shown what has arrived after each chunk, and may throw to end the read. */
export async function readAll(
  source: Input,
  pacer: Pacer,
  limits: Limits,
  inspect?: (bytes: Uint8Array) => void,
): Promise<Uint8Array> {
  if (source.whole) return source.whole;
  const input = watched(source, pacer);
  const all = new Column(NO_BYTES);
  try {
    for (let chunk = await input.read(0, 1 << 20); chunk; chunk = await input.read(all.length, 1 << 20)) {
      if (all.length + chunk.length > limits.retainedBytes) throw limitExceeded(limits, "retainedBytes", all.length);
      all.append(chunk, source.size > limits.retainedBytes ? 0 : source.size);
      inspect?.(all.view());
      await pacer.breathe();
    }
    return all.view();
  } finally {
    await release(source);
  }
}
