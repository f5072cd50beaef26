// Exports the small models in test/fixtures/ again, with ExecuTorch and TensorFlow.
// Usage: npm run fixtures, or npm run fixtures -- planted for that folder alone
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { FAULTY, modelOf, planted, SEVERAL_DELEGATES, SOUND } from "../test/support/planted.js";
import { python } from "../test/support/toolchains.js";

mkdirSync("build/exports", { recursive: true });
mkdirSync(planted(""), { recursive: true });
const variants = [...SOUND, ...FAULTY, ...SEVERAL_DELEGATES];
python("executorch", "export_faults.py", "build/exports", ...variants);
for (const variant of variants) {
  writeFileSync(planted(`${variant}.pte.gz`), gzipSync(readFileSync(`build/exports/${variant}.pte`), { level: 9 }));
  for (const name of [`${modelOf(variant)}.npz`, `${modelOf(variant)}.input.npy`])
    copyFileSync(`build/exports/${name}`, planted(name));
}
for (const [example, name] of Object.entries({
  "sound.pte": "conv.int8.pte",
  "miscalibrated.pte": "conv.int8.narrow.blocks.0.conv2.pte",
  "activations.npz": "conv.npz",
  "image.npy": "conv.input.npy",
}))
  copyFileSync(`build/exports/${name}`, `examples/accuracy/${example}`);

if (!process.argv.includes("planted")) {
  python("executorch", "export_executorch.py", "build/exports", "small", "small-int8", "transformer");
  for (const name of ["small.inline.pte", "small-int8.segmented.pte", "transformer.segmented.pte"])
    copyFileSync(`build/exports/${name}`, `test/fixtures/${name}`);
  python("tensorflow", "export_tflite.py", "test/fixtures/net.tflite");
}
