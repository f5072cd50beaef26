// What assembly/digest.ts and its driver agree on. AssemblyScript compiles this file too, so it holds only numbers.

/** Past the window of protocol.ts. */
export const BLAKE_IV_AT = 5 * 65536;
/** For each of seven rounds, the byte offsets of a block's sixteen words. */
export const BLAKE_ORDER_AT = BLAKE_IV_AT + 32;
export const BLAKE_WORK_AT = BLAKE_ORDER_AT + 128;
/** From here on is what one hash must keep between windows. */
export const FOSSILIZE_AT = BLAKE_WORK_AT + 64;
export const BLAKE_STACK_AT = FOSSILIZE_AT + 8;
export const DIGEST_KERNEL_BYTES = BLAKE_STACK_AT + 32 * 32;
