// The package's own declarations import without file extensions, which "nodenext" cannot follow.
declare module "numpy-ts/core" {
  interface NdArray {
    dtype: string;
    data: Float64Array | BigInt64Array | BigUint64Array;
    dispose(): void;
  }
  export function parseNpyHeader(bytes: Uint8Array): { header: { descr: string; shape: number[] }; dataOffset: number };
  export function parseNpy(bytes: Uint8Array): NdArray;
  export function serializeNpy(array: NdArray): Uint8Array;
  export function array(values: number[], dtype: string): NdArray;
  export function reshape(array: NdArray, shape: number[]): NdArray;
}
