import { Op } from "../../core/grammar/op.generated.js";

/** The literal words of a number, for a type that is given as the words of its declaration. */
export function numberWords(type: ArrayLike<number>, value: number | bigint): number[] {
  const [opcode, width] = [type[0] & 0xffff, type[2]];
  if (opcode === Op.TypeFloat && type.length === 3 && (width === 32 || width === 64))
    return [...new Uint32Array((width === 32 ? Float32Array : Float64Array).of(Number(value)).buffer)];
  if (opcode !== Op.TypeInt || width > 64)
    throw new RangeError('this type takes no number: give its bits to declare("OpConstant", type, bits)');
  const whole = BigInt(value);
  if (BigInt.asIntN(width, whole) !== whole && BigInt.asUintN(width, whole) !== whole)
    throw new RangeError(`${value} does not fit in ${width} bits`);
  // A narrow integer's word is filled with its sign, if its type has one.
  const bits = BigInt.asUintN(64, (type[3] === 1 ? BigInt.asIntN : BigInt.asUintN)(width, whole));
  return [Number(bits & 0xffffffffn), Number(bits >> 32n)].slice(0, width > 32 ? 2 : 1);
}
