// The folder that a probe is written to, and that its run leaves results in.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { MANIFEST, type Manifest, parseManifest } from "../../jobs/probe/model/manifest.js";
import { readWhole } from "../disk.js";

export const isProbeFolder = (folder: string): boolean => existsSync(join(folder, MANIFEST));

export const manifestIn = (folder: string): Manifest =>
  parseManifest(readWhole(join(folder, MANIFEST)), join(folder, MANIFEST));
