import { SpirvError } from "../../../core/base/errors.js";
import { elementCount } from "../../../core/base/shapes.js";
import type { TensorType } from "../../../core/graph/tensor-types.js";
import { tensorText } from "../../text/describe.js";

interface Format {
  /** Its VkFormat, by number and by name. */
  number: number;
  name: string;
  bytes: number;
}

const format = (number: number, name: string, bytes: number): Format => ({ number, name: `VK_FORMAT_${name}`, bytes });

/** The element types that the scenario runner can save. NumPy has no names for the three encodings, and keeps their bits. */
export const FORMATS: Readonly<Record<string, Format>> = {
  bool: format(1000460000, "R8_BOOL_ARM", 1),
  uint8: format(13, "R8_UINT", 1),
  int8: format(14, "R8_SINT", 1),
  uint16: format(74, "R16_UINT", 2),
  int16: format(75, "R16_SINT", 2),
  float16: format(76, "R16_SFLOAT", 2),
  uint32: format(98, "R32_UINT", 4),
  int32: format(99, "R32_SINT", 4),
  float32: format(100, "R32_SFLOAT", 4),
  BFloat16KHR: format(1000460001, "R16_SFLOAT_FPENCODING_BFLOAT16_ARM", 2),
  Float8E4M3EXT: format(1000460002, "R8_SFLOAT_FPENCODING_FLOAT8E4M3_ARM", 1),
  Float8E5M2EXT: format(1000460003, "R8_SFLOAT_FPENCODING_FLOAT8E5M2_ARM", 1),
  int64: format(111, "R64_SINT", 8),
};

export interface FixedTensor {
  elementType: string;
  shape: number[];
}

export const hasFormat = ({ elementType }: TensorType): boolean => Object.hasOwn(FORMATS, elementType ?? "");

export function fixedTensor(type: TensorType, what: string): FixedTensor {
  const { elementType, shape } = type;
  if (!shape || shape.includes(null)) {
    const remedy = "export the model with fixed shapes, since the scenario runner must be told each size";
    throw new SpirvError("cannot-probe", `${what} has a dynamic shape, ${tensorText(type)}: ${remedy}`);
  }
  if (elementType === null || !hasFormat(type))
    throw new SpirvError("cannot-probe", `${what} is ${tensorText(type)}, which an .npy file cannot hold`);
  return { elementType, shape: shape as number[] };
}

export const bytesIn = ({ elementType, shape }: FixedTensor): number =>
  elementCount(shape) * FORMATS[elementType].bytes;

export function integerRange(elementType: string): [min: number, max: number] {
  const bits = 8 * FORMATS[elementType].bytes;
  if (elementType === "bool") return [0, 1];
  return elementType.startsWith("u") ? [0, 2 ** bits - 1] : [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1];
}
