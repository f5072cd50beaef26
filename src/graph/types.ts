import type { TensorType } from "./tensor-types.js";

/** A tensor that flows into an operator. */
export interface OperationInput {
  /** The operand's name in the grammar, such as "weight". */
  operand: string | null;
  /** The operator, graph input or constant that gives it. An OpCompositeExtract on the way is looked through. */
  from: number;
  /** Which member, when `from` gives several tensors. */
  index: number | null;
}

export interface Operation {
  id: number;
  offset: number;
  /** "CONV2D". */
  op: string;
  names: string[];
  /** The layer of its first name that is not empty. */
  layer: string | null;
  /** The data-flow edges into it. */
  inputs: OperationInput[];
  /** One tensor, or several for an operator such as FFT2D. */
  results: TensorType[];
}

/** A tensor that has a DebugTensor. */
export interface Tensor extends TensorType {
  id: number;
  index: number | null;
  names: string[];
}

/** An input or output of a graph. */
export interface Port extends TensorType {
  /** The OpGraphInputARM, or the value given to OpGraphSetOutputARM. */
  id: number;
  /** Which input or output, from 0. */
  position: number | null;
  /** Which element, when the port is an array of tensors. */
  element: number | null;
  set: number | null;
  binding: number | null;
  /** The VGF's own name for it. */
  name: string | null;
}

export interface GraphOutput extends Port {
  /** As for an `OperationInput`. */
  from: number;
  index: number | null;
}

export interface GraphConstant extends TensorType {
  id: number;
  /** The number under which the container holds its data; null if the data is in the module. */
  constantId: number | null;
}

export interface Layer {
  name: string;
  /** Its operators, in module order. */
  ids: number[];
}

export interface Graph {
  id: number;
  entryPoints: string[];
  names: string[];
  inputs: Port[];
  outputs: GraphOutput[];
  /** The tensor constants that it uses. */
  constants: GraphConstant[];
  /** Every extended instruction that computes, named or not. */
  operations: Operation[];
  tensors: Tensor[];
  layers: Layer[];
}
