import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { afterAll } from "vitest";

export const CLI = resolve("dist/cli.cjs");

let thread: { port: MessagePort; finished: Int32Array } | undefined;

function inThread(words: string[], input?: string | Uint8Array) {
  if (!thread) {
    const { port1, port2 } = new MessageChannel();
    thread = { port: port1, finished: new Int32Array(new SharedArrayBuffer(4)) };
    const workerData = { command: CLI, port: port2, finished: thread.finished };
    new Worker(resolve("test/support/command-thread.cjs"), { workerData, transferList: [port2], execArgv: [] }).unref();
  }
  thread.finished[0] = 0;
  thread.port.postMessage({ words, input, env: { ...process.env } });
  if (Atomics.wait(thread.finished, 0, 0, 200_000) === "timed-out")
    throw new Error(`${words.join(" ")} did not finish`);
  const { status, stdout, stderr } = receiveMessageOnPort(thread.port).message;
  return { status, stdout: Buffer.from(stdout), stderr: Buffer.from(stderr) };
}

/** Runs the built command. It gets a process of its own only where it needs real descriptors. */
export function cli(args: (string | number)[], input?: string | Uint8Array) {
  const words = args.map(String);
  const needsProcess = process.platform === "win32" || words.some((word) => /^(.*=)?(-$|\/dev\/)/.test(word));
  const { status, stdout, stderr } = needsProcess
    ? spawnSync(process.execPath, [CLI, ...words], { input, maxBuffer: 2 ** 28 })
    : inThread(words, input);
  return {
    status,
    stdout: stdout.toString(),
    stderr: stderr.toString(),
    bytes: stdout,
    json: () => JSON.parse(stdout.toString()),
  };
}

/** A folder for one test file. The function gives a path in it, and writes `contents` there if given. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "spirv-debuginfo-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return (name: string, contents?: string | Uint8Array) => {
    const path = join(folder, name);
    if (contents !== undefined) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, contents);
    }
    return path;
  };
}
