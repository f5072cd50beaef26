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

/** An operator of a graph. */
export interface Operation {
  /** Its result id. */
  id: number;
  /** The byte of the module where it starts. */
  offset: number;
  /** "CONV2D". */
  op: string;
  /** Of its DebugOperations, as the producer wrote them. */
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
  /** The value that is, or holds, the tensor. */
  id: number;
  /** Which member, where that value is a composite. */
  index: number | null;
  /** As the producer wrote them. */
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
  /** Its variable's descriptor set. */
  set: number | null;
  /** Its variable's binding. */
  binding: number | null;
  /** The VGF's own name for it. */
  name: string | null;
}

/** An output of a graph, with where its value comes from. */
export interface GraphOutput extends Port {
  /** As for an `OperationInput`. */
  from: number;
  /** Which member, when `from` gives several tensors. */
  index: number | null;
}

/** A tensor constant that a graph uses. */
export interface GraphConstant extends TensorType {
  /** Its result id. */
  id: number;
  /** The number under which the container holds its data; null if the data is in the module. */
  constantId: number | null;
}

/** The operators that share a name. */
export interface Layer {
  /** The name; for ExecuTorch, the module path. */
  name: string;
  /** Its operators, in module order. */
  ids: number[];
}

/** An ML graph. */
export interface Graph {
  /** The id of its OpGraphARM. */
  id: number;
  /** The names under which an application can run it. */
  entryPoints: string[];
  /** Of its DebugGraphs, as the producer wrote them. */
  names: string[];
  /** In module order. */
  inputs: Port[];
  /** In module order. */
  outputs: GraphOutput[];
  /** The tensor constants that it uses. */
  constants: GraphConstant[];
  /** Every extended instruction that computes, named or not. */
  operations: Operation[];
  /** The tensors that have names. */
  tensors: Tensor[];
  /** In the order of their first operators. */
  layers: Layer[];
}

/** A graph in brief. It costs far less than the whole of a large one. */
export interface GraphOutline extends Pick<Graph, "id" | "entryPoints" | "names" | "inputs" | "outputs"> {
  /** How many operators it has. */
  operations: number;
  /** How many named layers they make. */
  layers: number;
  /** How many operators are in a named layer. */
  namedOperations: number;
}
