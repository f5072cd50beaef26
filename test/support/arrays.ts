// .npy files, written and read from NumPy's description of the format.
const TYPES = {
  "<f4": Float32Array,
  "<f8": Float64Array,
  "|i1": Int8Array,
  "|u1": Uint8Array,
  "<i4": Int32Array,
  "<u4": Uint32Array,
};

export function npy(descr: string, shape: number[], values: ArrayLike<number>): Buffer {
  const header = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape.join(", ")},), }`;
  const data = (TYPES[descr] ?? Uint8Array).from(values);
  return Buffer.concat([
    Buffer.from(`\x93NUMPY\x01\0\x76\0${header.padEnd(117)}\n`, "latin1"),
    Buffer.from(data.buffer),
  ]);
}

export function valuesIn(file: Buffer): number[] {
  const start = file[6] === 1 ? 10 + file.readUInt16LE(8) : 12 + file.readUInt32LE(8);
  const [, descr] = /'descr': ?'([^']+)'/.exec(file.toString("latin1", 0, start)) ?? [];
  return [...new TYPES[descr.replace(/^<(.1)/, "|$1")](Uint8Array.from(file.subarray(start)).buffer)];
}
