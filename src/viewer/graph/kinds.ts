// TOSA's operators, in the groups of its specification, joined where a reader would not tell them apart.

const KINDS = [
  ["Convolution", /CONV|MATMUL|FFT/],
  ["Pooling", /POOL|REDUCE|ARGMAX/],
  ["Activation", /^(CLAMP|ERF|SIGMOID|TANH|TABLE)$/],
  ["Rescale", /^(CAST|RESCALE)$/],
  ["Layout", /^(CONCAT|PAD|RESHAPE|REVERSE|SLICE|TILE|TRANSPOSE|GATHER|SCATTER|RESIZE)$/],
  [
    "Elementwise",
    /^(ABS|ADD|ARITHMETIC|BITWISE|CEIL|CLZ|COS|EQUAL|EXP|FLOOR|GREATER|INTDIV|LOG|M..IMUM|MUL|NEGATE|POW|RECIPROCAL|RSQRT|SELECT|SIN|SUB)/,
  ],
  ["Other", /^/],
] as const;

export type Kind = (typeof KINDS)[number][0];

export const ALL_KINDS: Kind[] = KINDS.map(([kind]) => kind);

/** What the legend says, where a kind's name is not the whole story. */
export const KIND_LABELS: Partial<Record<Kind, string>> = {
  Convolution: "Conv/matmul",
  Pooling: "Reduce",
};

export function kindOf(op: string): Kind {
  return KINDS.find(([, names]) => names.test(op))?.[0] ?? "Other";
}
