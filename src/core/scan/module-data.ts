import { SpirvError } from "../base/errors.js";
import type { EngineName } from "./kernel.js";

/** The words kept from a module, as runs of whole instructions. A borrowed buffer is one run. */
export interface WordRuns {
  pages: Uint32Array[];
  /** For each run, ascending: its first row, its page, and what to subtract from a word offset to get into the page. */
  firstRows: Uint32Array;
  pageNumbers: Uint32Array;
  shifts: Uint32Array;
}

/** An indexed module. Only plain data and typed arrays, so that it can be posted between threads. */
export interface ModuleData {
  engine: EngineName;
  version: number;
  generator: number;
  bound: number;
  bigEndian: boolean;
  /** Of the whole instructions, without any zero padding. */
  byteLength: number;
  partial: boolean;
  /** A row for each instruction: its offset in words, its result id or 0, and its `Tag`. */
  offsets: Uint32Array;
  ids: Uint32Array;
  tags: Uint8Array;
  /** In module order: the OpName or graph record in `linkRows` names the id in `linkIds`. */
  linkIds: Uint32Array;
  linkRows: Uint32Array;
  /** The rows that start or end a function or graph. */
  boundaries: Uint32Array;
  /** For each tag, one past its last row; 0 if it does not occur. */
  tagEnds: Uint32Array;
  imports: [id: number, name: string][];
  runs: WordRuns;
  /** The whole module with its long constants, where it was borrowed or asked for. */
  allWords?: Uint32Array;
  /**
   * While a sidecar's words lie apart from the module's: copies both into one page, which sets `runs` and `allWords`
   * anew and unsets this. Call it before posting.
   */
  join?: () => void;
  /** With a sidecar or a twin. */
  stripped?: {
    /** Each row's word offset in the stripped module. */
    offsets: Uint32Array;
    /** For each instruction of that module, its word offset, and its row here; -1 for debug info that a twin lacks. */
    starts: Uint32Array;
    rows: Int32Array;
    /** With a twin, which does not hold it. */
    debugId?: string | null;
  };
}

/** A borrowed buffer that has been transferred has no length, and would read as zeros. */
export function expectWords({ runs, offsets }: ModuleData): void {
  if (runs.pages[0]?.length === 0 && offsets.length > 0)
    throw new SpirvError(
      "source-changed",
      'the buffer that this module borrows has been transferred: decode it with the option "copy"',
    );
}
