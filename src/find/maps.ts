import type { IndexedCode } from "../code/indexed-code.js";
import type { Strings } from "../code/strings.js";
import type { GraphNames } from "../graph/graph-names.js";
import type { ShaderInfo } from "../shader/shader-info.js";

/** A module's debug-location maps, which a search reverses. */
export interface Maps {
  readonly code: IndexedCode;
  readonly strings: Strings;
  readonly names: GraphNames;
  readonly shader: ShaderInfo;
  readonly hasGraphRecords: boolean;
  readonly hasShaderCode: boolean;
  locate(row: number, withCallers: boolean): { column: number | null };
}
