// Lets a decoder look at the chunks of a stream that someone else is reading.
import { type Input, streamInput } from "../io/input.js";

type Next = IteratorResult<Uint8Array, undefined>;

/** Two streams, because a TransformStream's transformer is not told of a cancel or an abort in every browser. */
export class Tap {
  readonly readable: ReadableStream<Uint8Array<ArrayBuffer>>;
  readonly writable: WritableStream<Uint8Array>;
  /** The decoder's end. Once it is closed, the chunks simply pass. */
  readonly input: Input = streamInput(
    () => this.ask(),
    () => this.stop(),
  );
  /** The decoder's pending read. */
  private request?: { resolve(next: Next): void; reject(cause: unknown): void };
  private failure?: { cause: unknown };
  private isStopped = false;
  private onIdle = (): void => {};
  /** Resolves when the decoder wants more, or has stopped. */
  private idle = this.untilIdle();

  constructor() {
    const output = new TransformStream<Uint8Array, Uint8Array<ArrayBuffer>>();
    const writer = output.writable.getWriter();
    this.readable = output.readable;
    this.writable = new WritableStream({
      start: (controller) => {
        writer.closed.catch((reason) => {
          this.fail(reason);
          controller.error(reason);
        });
      },
      write: (chunk) => this.offer({ value: chunk }).then(() => writer.write(chunk)),
      close: () => this.offer({ done: true, value: undefined }).then(() => writer.close()),
      abort: (reason) => {
        this.fail(reason);
        return writer.abort(reason);
      },
    });
  }

  stop(): void {
    this.isStopped = true;
    this.onIdle();
  }

  private untilIdle(): Promise<void> {
    return new Promise((resolve) => {
      this.onIdle = resolve;
    });
  }

  private ask(): Promise<Next> {
    return new Promise((resolve, reject) => {
      this.request = { resolve, reject };
      if (this.failure) reject(this.failure.cause);
      this.onIdle();
    });
  }

  /** Resolves once the decoder is done with it, since the loader may change or transfer a chunk. */
  private async offer(next: Next): Promise<void> {
    await this.idle;
    if (this.isStopped) return;
    this.idle = this.untilIdle();
    this.request?.resolve(next);
    await this.idle;
  }

  private fail(cause: unknown = "it was cancelled"): void {
    this.failure ??= { cause };
    this.request?.reject(cause);
  }
}
