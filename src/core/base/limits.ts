import { SpirvError } from "./errors.js";

/** Caps on what one file may cost. `Infinity` lifts one. */
export interface Limits {
  /** Result ids defined in one module. The header's bound is only a claim, and does not count. */
  ids: number;
  /** Bytes that a decode keeps: its index, words copied from a stream, and tables held back. */
  retainedBytes: number;
  /** Bytes that gzipped input may expand to. */
  decompressedBytes: number;
  /** Entries in a file's module tables, placeholders included. */
  modules: number;
  /** Inlined callers followed from one instruction. A longer chain is cut, with a diagnostic. */
  nesting: number;
}

/** The limits that hold unless the option `limits` changes them. */
export const DEFAULT_LIMITS: Readonly<Limits> = {
  ids: 16_000_000,
  retainedBytes: 2 ** 31,
  decompressedBytes: 2 ** 33,
  modules: 65_536,
  nesting: 1_000_000,
};

export function resolveLimits(changes?: Partial<Limits>): Readonly<Limits> {
  if (!changes) return DEFAULT_LIMITS;
  const limits = { ...DEFAULT_LIMITS };
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) continue;
    if (!Object.hasOwn(limits, name) || !(value >= 0)) {
      throw new RangeError(`${name}: ${value} is not a limit`);
    }
    limits[name as keyof Limits] = value;
  }
  return limits;
}

export function limitExceeded(limits: Limits, name: keyof Limits, fileOffset: number): SpirvError {
  return new SpirvError("limit-exceeded", `the input is over the limit "${name}" of ${limits[name]}`, fileOffset);
}

/** Counts what one decode retains, across all of its modules. */
export class MemoryBudget {
  private retained = 0;

  constructor(readonly limits: Limits) {}

  /** A negative count gives bytes back. */
  charge(bytes: number, fileOffset: number): void {
    this.retained += bytes;
    if (this.retained > this.limits.retainedBytes) throw limitExceeded(this.limits, "retainedBytes", fileOffset);
  }
}
