// The exports of test/toolchains/python/export_faults.py. A name says which fault was planted, and in which module.
export const SOUND = [
  "conv.float",
  "conv.int8",
  "attention.float",
  "attention.int8",
  "detector.float",
  "detector.int8",
];

export const FAULTY = [
  "conv.int8.narrow.blocks.0.conv2",
  "conv.int8.wide.blocks.1.conv1",
  "conv.float.weights.blocks.0.conv1",
  "attention.int8.narrow.attention.value",
  "attention.int8.narrow.mlp.0",
  "attention.float.weights.attention.key",
  "detector.int8.weights.scores",
  "detector.int8.wide.scores",
];

export const SEVERAL_DELEGATES = ["sorting.float", "sorting.int8"];

/** Those of export_recorded.py, with the layer that each has a fault in and the text of its line. */
export const RECORDED: Record<string, [layer: string, text: string] | null> = {
  "conv.int8": null,
  "attention.int8": null,
  "attention.float": null,
  "detector.int8": null,
  "sorting.int8": null,
  "tokens.int8": null,
  "tokens.int8.weights.fused": ["fused", "self.fused("],
  "conv.int8.narrow.blocks.0.conv2": ["blocks.0.conv2", "self.conv2(branch)"],
  "conv.int8.scaled.blocks.1.conv2": ["blocks.1.conv2", "self.conv2(branch)"],
  "attention.int8.weights.attention.key": ["attention.key", "self.key(x)"],
  "attention.float.subtract.": ["models.py:62", "mixed + self.mlp(mixed)"],
  "detector.int8.wide.scores": ["scores", "self.scores(features)"],
};

export const recorded = (name: string) => `test/fixtures/recorded/${name}`;
export const modelOf = (variant: string) => variant.split(".")[0];
export const faultyLayerOf = (variant: string) => variant.split(".").slice(3).join(".") || null;
export const planted = (name: string) => `test/fixtures/planted/${name}`;
