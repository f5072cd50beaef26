import { withoutSecrets } from "../core/base/addresses.js";
import { type ErrorCode, isSpirvError, messageOf } from "../core/base/errors.js";
import { withFlagNames } from "../jobs/text/flag-names.js";
import { UsageError } from "./arguments.js";

/** An error as the command reports it, in words and as JSON. */
export interface Failure {
  code: ErrorCode | "usage" | "failed";
  message: string;
  fileOffset: number;
}

export function failureOf(error: unknown): Failure {
  if (isSpirvError(error))
    return { code: error.code, message: withFlagNames(error.message), fileOffset: error.fileOffset };
  return error instanceof UsageError
    ? { code: "usage", message: withoutSecrets(withFlagNames(error.message)), fileOffset: 0 }
    : { code: "failed", message: `failed: ${withoutSecrets(messageOf(error))}`, fileOffset: 0 };
}
