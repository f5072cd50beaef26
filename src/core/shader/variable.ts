/** An id that holds a variable, or a member of it, at some point. */
export interface Piece {
  /** "foo", "foo.b", "foo.a[2]". */
  path: string;
  /** The OpVariable or the value. */
  id: number;
  /** Present if the id is an OpUndef, which is how a pass says that the value is gone. */
  optimizedOut?: true;
}

/** A variable of the source. */
export interface Variable {
  /** Its DebugLocalVariable or DebugGlobalVariable; with only OpName, the variable itself. */
  id: number;
  /** Empty for a block that has no instance name. */
  name: string;
  /** A local that belongs to no function, as Slang makes of a static, is a global. */
  kind: "local" | "parameter" | "global";
  /** Null for a global. */
  function: string | null;
  /** Where it is declared. */
  file: string | null;
  /** 0 if it is not known. */
  line: number;
  /** Spelled in a C-like way, such as `vec3<float>[4]`. */
  type: string | null;
  /** For `module.type`. */
  typeId: number | null;
  /** Each id that ever holds it or a member of it. */
  pieces: Piece[];
}

/** A variable as it stands at one instruction. */
export interface VariableInScope extends Variable {
  /**
   * The pieces that hold it just before the instruction runs. A member's piece overrides that part of the whole's.
   * What is optimised out, not yet set, or held by different ids on different paths is left out.
   */
  current: Piece[];
}

/** A DebugDeclare or DebugValue. */
export interface Binding {
  row: number;
  declares: boolean;
  /** The path within the variable, such as ".a[2]"; empty for all of it. */
  member: string;
  /** Null where the record says that nothing holds it. */
  piece: Piece | null;
}
