import type { SpirvModule } from "../../model/module.js";

/** A module that a log may be about. */
export interface Shader {
  /** What notes call it. */
  label: string;
  /** The paths and debug-utils names that a log may call it by. */
  names?: string[];
  /** The files of its compilation units, which are tried after those. */
  sources?: string[];
  /** Its hashes, build identifier and aliases, in lowercase hex. */
  keys?: string[];
  /** A store's filter of its instructions, which saves opening it. */
  filter?: Uint8Array;
  /** Gives the shipped module with its debug info. It may be called again. */
  open(): SpirvModule | Promise<SpirvModule>;
  /** Called if `open` fails with `ambiguous-key`: the same module with each debug info that it may have. */
  builds?(): Promise<Shader[]>;
}
