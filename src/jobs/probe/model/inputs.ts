// The user's arrays, as the inputs that a VGF takes.

import { SpirvError } from "../../../core/base/errors.js";
import { elementCount, isMergeOf, transposedIndex } from "../../../core/base/shapes.js";
import type { Quantization } from "../../../core/containers/found.js";
import type { NumberArray } from "../../../core/io/npy.js";
import { tensorText } from "../../text/describe.js";
import { plural } from "../../text/plural.js";
import { integerRange } from "./formats.js";
import type { Run, RunPort } from "./runs.js";

export interface NamedArray extends NumberArray {
  name: string;
}

const isFloat = (type: string): boolean => type.startsWith("float");
const sameShape = (a: readonly number[], b: readonly number[]): boolean => a.join() === b.join();

/** What the user should give: the tensor as PyTorch has it. */
function wantedText({ label, shape, elementType, edge }: RunPort): string {
  const type = edge?.quantization ? `float32 or ${elementType}` : elementType;
  return `${label} is ${tensorText({ shape: edge?.shape ?? shape, elementType: type })}`;
}

/** As ExecuTorch's kernel does: in single precision, with halves rounded to even. */
export function quantize(value: number, { scale, zeroPoint, min, max }: Quantization): number {
  const steps = Math.fround(Math.fround(1 / Math.fround(scale)) * Math.fround(value));
  const rounded = Math.abs(steps % 1) === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
  return Math.min(Math.max(rounded + zeroPoint, min), max);
}

export function inputFor(port: RunPort, given?: NamedArray): NumberArray {
  const { shape, elementType: type, edge } = port;
  if (!given) return { shape, type, values: new Uint8Array(elementCount(shape)) };
  if (/KHR|EXT/.test(type)) throw new SpirvError("cannot-probe", `${wantedText(port)}, which an .npy file cannot give`);
  const refusal = (fault: string): SpirvError =>
    new SpirvError("bad-array", `${given.name} ${fault}, and ${wantedText(port)}`);
  const givenText = `is ${tensorText({ shape: given.shape, elementType: given.type })}`;

  let values = Float64Array.from(given.values);
  // In the middle of a model, a delegate may take a module's output after a view that the user never wrote.
  const isView = edge?.position === null && values.length === elementCount(shape) && isMergeOf(given.shape, edge.shape);
  if (!isView && !sameShape(given.shape, edge?.shape ?? shape)) throw refusal(givenText);
  if (
    edge &&
    sameShape(
      shape,
      edge.dimOrder.map((axis) => edge.shape[axis]),
    )
  ) {
    const [old, indexOf] = [values, transposedIndex(edge.shape, edge.dimOrder)];
    values = old.map((_, at) => old[indexOf(at)]);
  } else if (values.length !== elementCount(shape)) throw refusal(givenText);

  const quantization = edge?.quantization;
  if (quantization && isFloat(given.type)) {
    if (values.some(Number.isNaN)) throw refusal("holds a NaN, which cannot be quantised");
    return { shape, type, values: values.map((value) => quantize(value, quantization)) };
  }
  if (isFloat(given.type) !== isFloat(type) || (quantization && given.type !== type))
    throw refusal(`${givenText}${isFloat(given.type) ? " and the file has no scale to quantise it with" : ""}`);
  const [min, max] = isFloat(type) ? [-Infinity, Infinity] : integerRange(type);
  const outside = values.find((value) => value < min || value > max);
  if (outside !== undefined) throw refusal(`holds ${outside}`);
  return { shape, type, values };
}

/**
 * Which array each port gets. They are the method's inputs if a delegate takes only those, and otherwise each delegate's
 * own, in order.
 */
export function assignInputs(runs: Run[], arrays: NamedArray[]): Map<RunPort, NamedArray> {
  const ports = runs.flatMap(({ inputs }) => inputs);
  const positionOf = ({ edge }: RunPort): number => edge?.position ?? Infinity;
  const fed = runs.flatMap(({ inputs }) => (inputs.every((port) => positionOf(port) < arrays.length) ? inputs : []));
  if (fed.length > 0 && (fed.length === ports.length || arrays.length !== ports.length))
    return new Map(fed.map((port) => [port, arrays[positionOf(port)]]));
  if (arrays.length === ports.length) return new Map(ports.map((port, at) => [port, arrays[at]]));
  const direct = runs.find(
    ({ inputs }) => inputs.length > 0 && inputs.every((port) => positionOf(port) < Infinity),
  )?.inputs;
  const wanted = direct?.toSorted((a, b) => positionOf(a) - positionOf(b)) ?? ports;
  const choose = runs.length > 1 && !direct ? ', or pick one delegate with the option "module"' : "";
  throw new SpirvError(
    "cannot-probe",
    `give ${plural(wanted.length, ".npy file")} with the option "input"${choose}: ${wanted.map(wantedText).join("; ")}`,
  );
}

/** The inputs that were recorded for each delegate. `calls` are the delegates of the method, in the order that it calls them. */
export function assignRecorded(
  runs: Run[],
  calls: (number | null)[],
  recorded: NamedArray[][],
): Map<RunPort, NamedArray> {
  return new Map(
    runs.flatMap(({ delegate, inputs }) => {
      const given = recorded[calls.indexOf(delegate)];
      if (calls.length !== recorded.length || given?.length !== inputs.length)
        throw new SpirvError(
          "no-match",
          "the reference was recorded for other delegates than the model has: record it where this file is exported",
        );
      return inputs.map((port, at): [RunPort, NamedArray] => [port, given[at]]);
    }),
  );
}
