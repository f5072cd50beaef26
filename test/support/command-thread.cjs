// Runs the built command again and again in one thread, which is far quicker than starting Node for each test.
const fs = require("node:fs");
const { Readable } = require("node:stream");
const { workerData } = require("node:worker_threads");

const { command, port, finished } = workerData;
const { writeSync } = fs;
let printed;
fs.writeSync = (descriptor, bytes, from, length, ...rest) => {
  if (!printed[descriptor]) return writeSync(descriptor, bytes, from, length, ...rest);
  printed[descriptor].push(Buffer.from(bytes.subarray(from, from + length)));
  return length;
};

port.on("message", async ({ words, input = "", env }) => {
  printed = { 1: [], 2: [] };
  process.argv = [process.execPath, command, ...words];
  process.env = env;
  Object.defineProperty(process, "stdin", { value: Readable.from([Buffer.from(input)]), configurable: true });
  delete require.cache[command];
  await require(command).finished;
  port.postMessage({ status: process.exitCode, stdout: Buffer.concat(printed[1]), stderr: Buffer.concat(printed[2]) });
  Atomics.store(finished, 0, 1);
  Atomics.notify(finished, 0);
});
