// NumPy's .npy files.
import { array, parseNpy, parseNpyHeader, reshape, serializeNpy } from "numpy-ts/core";
import { hasAscii } from "../base/bytes.js";
import { messageOf, SpirvError } from "../base/errors.js";

const VERSION_AT = 6;

/** An array of numbers, in C order. */
export interface NumberArray {
  shape: number[];
  /** As NumPy names it, such as "float32". */
  type: string;
  values: ArrayLike<number>;
}

export function readNpy(bytes: Uint8Array, name: string): NumberArray {
  const refusal = (fault: string, offset = 0): SpirvError => new SpirvError("bad-array", `${name} ${fault}`, offset);
  if (hasAscii(bytes, 0, "PK"))
    throw refusal("is an .npz or another zip file, not one array: write it with numpy.save");
  if (!hasAscii(bytes, 1, "NUMPY")) throw refusal("is not an .npy file: write it with numpy.save");
  let dataOffset = 0;
  try {
    const parsed = parseNpyHeader(bytes);
    const { descr, shape } = parsed.header;
    dataOffset = parsed.dataOffset;
    if (descr.includes("O")) throw refusal("holds pickled objects, which are never read: save an array of numbers");
    if (!/^.?[biuf]\d+$/.test(descr) || shape.some((size) => size < 0))
      throw refusal(`holds ${descr}, and only booleans, integers and floats can be read`);
    const read = parseNpy(bytes);
    // A copy, since the library keeps its arrays in memory of its own.
    const { data } = read;
    const values =
      data instanceof BigInt64Array || data instanceof BigUint64Array ? Float64Array.from(data, Number) : data.slice();
    const type = read.dtype;
    read.dispose();
    return { shape: [...shape], type, values };
  } catch (error) {
    if (error instanceof SpirvError) throw error;
    throw refusal(`cannot be read: ${messageOf(error).replace(/ Use the 'force'.*/, "")}`, dataOffset);
  }
}

/** The bytes of an array's values, whatever their type. */
export function npyData(bytes: Uint8Array, name: string): Uint8Array {
  readNpy(bytes, name);
  return bytes.subarray(parseNpyHeader(bytes).dataOffset);
}

export function writeNpy({ shape, type, values }: NumberArray): Uint8Array {
  const flat = array(Array.from(values), type);
  const bytes = serializeNpy(reshape(flat, shape));
  flat.dispose();
  // The scenario runner refuses version 3, which differs from 2 only in allowing more than ASCII.
  bytes[VERSION_AT] = 2;
  return bytes;
}
