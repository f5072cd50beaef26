import { withoutSecrets } from "./addresses.js";

/** Why input was refused. Codes are stable; messages may be reworded. */
export type ErrorCode =
  | "empty"
  | "wrong-magic"
  | "assembly-text"
  | "git-lfs-pointer"
  | "tflite"
  | "http-error"
  | "truncated"
  | "zero-word-count"
  | "bad-container"
  | "needs-random-access"
  | "bad-gzip"
  | "bad-hex-text"
  | "limit-exceeded"
  | "source-failed"
  | "source-changed"
  | "wasm-unavailable"
  | "bad-sidecar"
  | "sidecar-mismatch"
  | "bad-store"
  | "not-in-store"
  | "ambiguous-key"
  | "incomplete-index"
  | "which-module"
  | "no-match"
  | "constants-dropped"
  | "bad-names"
  | "cannot-write"
  | "bad-timings"
  | "timings-mismatch"
  | "bad-array"
  | "cannot-probe"
  | "bad-run";

/** The ways to settle an input that could be read in several. */
export interface Choices {
  /** What to ask a person who is offered the values. */
  question: string;
  /** The option to try again with, such as "module" or "column". */
  option: string;
  /** What it may be set to. */
  values: (string | number)[];
}

/** Every failure on bad input. The message names the cause and, where there is one, the byte. */
export class SpirvError extends Error {
  /** Always "SpirvError". */
  override readonly name = "SpirvError";
  /** Why the input was refused. */
  readonly code: ErrorCode;
  /** The byte of the file (after decompression) at fault; 0 when the fault has no one place. */
  readonly fileOffset: number;
  /** Where the input is ambiguous: the option that settles it, and its possible values. */
  declare readonly choices?: Choices;

  constructor(
    code: ErrorCode,
    message: string,
    fileOffset?: number,
    options?: ErrorOptions & Pick<SpirvError, "choices">,
  ) {
    super(withoutSecrets(fileOffset === undefined ? message : `${message} (at byte ${fileOffset})`), options);
    this.code = code;
    this.fileOffset = fileOffset ?? 0;
    if (options?.choices) this.choices = options.choices;
  }
}

export function isSpirvError(error: unknown, code?: ErrorCode): error is SpirvError {
  return error instanceof SpirvError && (code === undefined || error.code === code);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shortens text from a file for use in a message. */
export function clip(text: string, length = 80): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** A message that names its file, once. */
export function messageAbout(file: string, message: string): string {
  return message.includes(file) ? message : `${file}: ${message}`;
}
