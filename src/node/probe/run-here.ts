// Probes a model, runs it on this machine with Arm's scenario runner, and compares it.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { clip, SpirvError } from "../../core/base/errors.js";
import type { RunComparison } from "../../jobs/compare/comparison.js";
import { SCENARIO } from "../../jobs/probe/model/scenario.js";
import { compareRun } from "./compare.js";
import { type ProbeModelOptions, probeModel, recordedIn } from "./probe-model.js";

const RUN = `scenario_runner --scenario ${SCENARIO} --log-level error`;
const NOT_FOUND = 127;
const INSTALL = "pip install ai-ml-sdk-scenario-runner ai-ml-emulation-layer-for-vulkan";

/** A device with no graphs of its own fails at once, and then gets the emulation layer, if that is installed. */
function runScenario(folder: string): void {
  const shell = (script: string): { status: number | null; log: string } => {
    const { status, stdout, stderr, error } = spawnSync("sh", ["-c", script], {
      cwd: folder,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    return { status, log: error?.message ?? stdout + stderr };
  };
  let { status, log } = shell(RUN);
  if (status === NOT_FOUND) throw new SpirvError("bad-run", `scenario_runner is not on the PATH: ${INSTALL}`);
  const isEmulated = status !== 0 && shell("command -v emulation_layer").status === 0;
  if (isEmulated) ({ status, log } = shell(`eval "$(emulation_layer)" && ${RUN}`));
  if (status === 0) return;
  const remedy = isEmulated
    ? "check that there is a Vulkan driver, such as lavapipe, and a Vulkan loader that knows VK_ARM_tensors, as 1.4.341 does"
    : `if this GPU cannot run graphs, ${INSTALL}`;
  throw new SpirvError(
    "bad-run",
    `scenario_runner failed (${clip(log.trim().split("\n").slice(-3).join(" "), 400)}): ${remedy}`,
  );
}

/** A recorded reference holds the inputs. Any other needs the option `input`. */
export async function compareHere(
  model: string,
  reference: string,
  options: ProbeModelOptions,
): Promise<RunComparison> {
  const isRecorded = !!(await recordedIn([reference], options));
  if (isRecorded === !!options.input?.length)
    throw new SpirvError(
      "cannot-probe",
      isRecorded
        ? `${reference} holds its own inputs, so leave out the option "input"`
        : `${reference} was not recorded at the export, so give the model's inputs with the option "input"`,
    );
  const folder = mkdtempSync(join(tmpdir(), "spirv-debuginfo-"));
  try {
    await probeModel(model, folder, isRecorded ? { ...options, input: [reference] } : options);
    runScenario(folder);
    return await compareRun(folder, reference, options);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
