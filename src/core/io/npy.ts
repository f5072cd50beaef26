// NumPy's .npy files.
import { getFloat16, setFloat16 } from "@petamoriken/float16";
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

/** A copy whose header has another type, of the same length. */
function retyped(bytes: Uint8Array, dataOffset: number, from: string, to: string): Uint8Array {
  const copy = new Uint8Array(bytes);
  copy.set(
    new TextEncoder().encode(to),
    String.fromCharCode(...bytes.subarray(0, Math.min(dataOffset, 4096))).indexOf(from),
  );
  return copy;
}

function fromHalves(bits: ArrayLike<number>): Float32Array {
  const view = new DataView(Uint16Array.from(bits).buffer);
  return Float32Array.from(bits, (_, at) => getFloat16(view, 2 * at, true));
}

function toHalves(values: ArrayLike<number>): Uint16Array {
  const view = new DataView(new ArrayBuffer(2 * values.length));
  for (let at = 0; at < values.length; at++) setFloat16(view, 2 * at, values[at], true);
  return new Uint16Array(view.buffer);
}

/** Undefined for a file that is not an .npy. */
function descrOf(bytes: Uint8Array): string | undefined {
  return /'descr': *'([^']*)'/.exec(String.fromCharCode(...bytes.subarray(0, 256)))?.[1];
}

export const holdsText = (bytes: Uint8Array): boolean => /^.?[US]/.test(descrOf(bytes) ?? "");

/** With `V` for a float that NumPy has no name for, the values are its bits. */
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
    if (!/^.?([biuf]\d+|V[12])$/.test(descr) || shape.some((size) => size < 0))
      throw refusal(`holds ${descr}, and only booleans, integers and floats can be read`);
    // The library doubles the smallest halves where Node has no Float16Array, so it is given their bits.
    const isHalf = descr.endsWith("f2");
    const read = parseNpy(
      isHalf || descr.includes("V")
        ? retyped(bytes, dataOffset, descr, descr.replace(/[fV]/, "u").replace("|u2", "<u2"))
        : bytes,
    );
    // A copy, since the library keeps its arrays in memory of its own.
    const { data } = read;
    const values =
      data instanceof BigInt64Array || data instanceof BigUint64Array ? Float64Array.from(data, Number) : data.slice();
    const type = isHalf ? "float16" : read.dtype;
    read.dispose();
    return { shape: [...shape], type, values: isHalf ? fromHalves(values) : values };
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
  const flat = type === "float16" ? array(Array.from(toHalves(values)), "uint16") : array(Array.from(values), type);
  const plain = serializeNpy(reshape(flat, shape));
  const bytes = type === "float16" ? retyped(plain, plain.length, "<u2", "<f2") : plain;
  flat.dispose();
  // The scenario runner refuses version 3, which differs from 2 only in allowing more than ASCII.
  bytes[VERSION_AT] = 2;
  return bytes;
}
