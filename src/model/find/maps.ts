import type { IndexedCode } from "../../core/code/indexed-code.js";
import type { Strings } from "../../core/code/strings.js";
import type { GraphNames } from "../../core/graph/graph-names.js";
import type { Accesses } from "../../core/shader/accesses.js";
import type { ShaderInfo } from "../../core/shader/shader-info.js";

/** A module's debug-location maps, which a search reverses. */
export interface Maps {
  readonly code: IndexedCode;
  readonly strings: Strings;
  readonly names: GraphNames;
  readonly shader: ShaderInfo;
  readonly accesses: Accesses;
  readonly hasGraphRecords: boolean;
  readonly hasShaderCode: boolean;
  locate(row: number, withCallers: boolean): { column: number | null };
}
