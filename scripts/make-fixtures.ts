// Exports the small models in test/fixtures/ again, with ExecuTorch and TensorFlow. Usage: npm run fixtures
import { copyFileSync, mkdirSync } from "node:fs";
import { python } from "../test/support/toolchains.js";

mkdirSync("build/exports", { recursive: true });
python("executorch", "export_executorch.py", "build/exports", "small", "small-int8", "transformer");
for (const name of ["small.inline.pte", "small-int8.segmented.pte", "transformer.segmented.pte"])
  copyFileSync(`build/exports/${name}`, `test/fixtures/${name}`);
python("tensorflow", "export_tflite.py", "test/fixtures/net.tflite");
