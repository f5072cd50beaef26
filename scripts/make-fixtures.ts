// Exports the small models in test/fixtures/ again, with ExecuTorch and TensorFlow.
// Usage: npm run fixtures, or npm run fixtures -- planted or recorded for that folder alone
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { FAULTY, modelOf, planted, RECORDED, recorded, SEVERAL_DELEGATES, SOUND } from "../test/support/planted.js";
import { python } from "../test/support/toolchains.js";

mkdirSync("build/exports", { recursive: true });
const [only] = process.argv.slice(2);

if ((only ?? "recorded") === "recorded") {
  mkdirSync(recorded(""), { recursive: true });
  python("executorch", "export_recorded.py", "build/exports", ...Object.keys(RECORDED));
  for (const variant of Object.keys(RECORDED)) {
    writeFileSync(recorded(`${variant}.pte.gz`), gzipSync(readFileSync(`build/exports/${variant}.pte`), { level: 9 }));
    copyFileSync(`build/exports/${variant}.npz`, recorded(`${variant}.npz`));
  }
  copyFileSync("build/exports/conv.int8.narrow.blocks.0.conv2.pte", "examples/accuracy/miscalibrated.pte");
  copyFileSync("build/exports/conv.int8.narrow.blocks.0.conv2.npz", "examples/accuracy/reference.npz");
}

if ((only ?? "planted") === "planted") {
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
    "activations.npz": "conv.npz",
    "image.npy": "conv.input.npy",
  }))
    copyFileSync(`build/exports/${name}`, `examples/accuracy/${example}`);
}

if (only === undefined) {
  python("executorch", "export_executorch.py", "build/exports", "small", "small-int8", "transformer");
  for (const name of ["small.inline.pte", "small-int8.segmented.pte", "transformer.segmented.pte"])
    copyFileSync(`build/exports/${name}`, `test/fixtures/${name}`);
  python("tensorflow", "export_tflite.py", "test/fixtures/net.tflite");
}
