import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import { afterAll } from "vitest";

export const CLI = resolve("dist/cli.cjs");

function startThread() {
  const { port1, port2 } = new MessageChannel();
  const finished = new Int32Array(new SharedArrayBuffer(4));
  const workerData = { command: CLI, port: port2, finished };
  new Worker(resolve("test/support/command-thread.cjs"), { workerData, transferList: [port2], execArgv: [] }).unref();
  return { port: port1, finished };
}

const idleThreads: ReturnType<typeof startThread>[] = [];

function send(words: string[], input?: string | Uint8Array, env = {}) {
  const thread = idleThreads.pop() ?? startThread();
  thread.finished[0] = 0;
  thread.port.postMessage({ words, input, env: { ...process.env, ...env } });
  return thread;
}

function inThread(words: string[], input?: string | Uint8Array) {
  const thread = send(words, input);
  // The wake-up for the thread's last command can come late.
  while (Atomics.load(thread.finished, 0) === 0)
    if (Atomics.wait(thread.finished, 0, 0, 200_000) === "timed-out")
      throw new Error(`${words.join(" ")} did not finish`);
  const { status, stdout, stderr } = receiveMessageOnPort(thread.port).message;
  idleThreads.push(thread);
  return { status, stdout: Buffer.from(stdout), stderr: Buffer.from(stderr) };
}

const needsProcess = (words: string[]) =>
  process.platform === "win32" || words.some((word) => /^(.*=)?(-$|\/dev\/)/.test(word));

/** Runs the built command without blocking, so that a server in this process can answer it. */
export async function cliAsync(args: (string | number)[], input: string | Uint8Array = "", env = {}) {
  const words = args.map(String);
  if (needsProcess(words))
    return new Promise<{ status: number | null; stdout: string; stderr: string }>((done) => {
      const child = execFile(
        process.execPath,
        [CLI, ...words],
        { env: { ...process.env, ...env } },
        (_, stdout, stderr) => done({ status: child.exitCode, stdout, stderr }),
      );
      child.stdin?.on("error", () => {}).end(input);
    });
  const thread = send(words, input, env);
  const [{ status, stdout, stderr }] = await once(thread.port, "message");
  while (Atomics.load(thread.finished, 0) === 0) Atomics.wait(thread.finished, 0, 0);
  idleThreads.push(thread);
  return { status, stdout: Buffer.from(stdout).toString(), stderr: Buffer.from(stderr).toString() };
}

/** Runs the built command. It gets a process of its own only where it needs real descriptors. */
export function cli(args: (string | number)[], input?: string | Uint8Array) {
  const words = args.map(String);
  const { status, stdout, stderr } = needsProcess(words)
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
