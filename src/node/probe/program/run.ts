// Runs a program under the layer.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { messageOf, SpirvError } from "../../../core/base/errors.js";
import type { ProgramProbes, ProgramRun } from "../../../jobs/program/program-probes.js";
import { SIGNALS } from "../../temporary-files.js";
import { Channel } from "./channel.js";
import { environmentWith } from "./layer.js";

/** A terminal sends Ctrl-C to the program too, and a second one could cut its own shutdown short. */
const INTERRUPT_GRACE_MS = 1000;

/** A signal goes on to the program, and this waits for it, so that the results are still read. A second one kills it. */
async function runToEnd(
  [program, ...words]: string[],
  env: NodeJS.ProcessEnv,
): Promise<[number | null, NodeJS.Signals | null]> {
  const child = spawn(program, words, { env, stdio: "inherit" });
  let firstAt: number | undefined;
  const onSignal = (signal: NodeJS.Signals): void => {
    firstAt ??= performance.now();
    if (performance.now() > firstAt + INTERRUPT_GRACE_MS) child.kill("SIGKILL");
    else setTimeout(() => child.kill(signal), signal === "SIGINT" ? INTERRUPT_GRACE_MS : 0).unref();
  };
  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    return (await once(child, "exit")) as [number | null, NodeJS.Signals | null];
  } catch (cause) {
    const reason = (cause as NodeJS.ErrnoException).code === "ENOENT" ? "there is no such program" : messageOf(cause);
    throw new SpirvError("cannot-probe", `cannot run ${program}: ${reason}`, undefined, { cause });
  } finally {
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}

export async function runProbed(command: string[], library: string, probes: ProgramProbes): Promise<ProgramRun> {
  const channel = new Channel(probes);
  try {
    await channel.listen();
    const [code, signal] = await runToEnd(command, environmentWith(library, channel.folder));
    channel.hangUp();
    return {
      status: signal ? 128 + constants.signals[signal] : (code ?? 0),
      signal,
      isDeviceLost: channel.isDeviceLost,
      devices: probes.deviceCount,
      shaders: await probes.results((device, offset, length) => channel.read(device, offset, length)),
      unprobed: probes.unprobed,
    };
  } finally {
    channel.remove();
  }
}
