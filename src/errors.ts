import { type ErrorCode, SpirvError } from "./spirv-error.js";

export { type ErrorCode, SpirvError };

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
