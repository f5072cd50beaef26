// The command's end of integrations/vulkan/channel.c: a socket and a file for each device, in a folder that only the user can enter.
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { bytesOf } from "../../../core/base/bytes.js";
import type { ProgramProbes } from "../../../jobs/program/program-probes.js";
import { fileError } from "../../files.js";

// These agree with integrations/vulkan/layer.h.
const RESULT_BYTES = 2 ** 27;
const enum Message {
  NewDevice = 1,
  Module,
  Unprobed,
  DeviceLost,
}
const HAS_MEMORY = 1;
const FEATURES = { fragmentStoresAndAtomics: 2, vertexPipelineStoresAndAtomics: 4 };
/** A message starts with its kind, its device and its length. */
const HEAD_BYTES = 12;

function privateFolder(): string {
  try {
    return resolve(mkdtempSync(join(tmpdir(), "spirv-debuginfo-")));
  } catch (cause) {
    throw fileError("write", tmpdir(), cause);
  }
}

export class Channel {
  readonly folder: string = privateFolder();
  isDeviceLost = false;
  /** The folder can be too deep for a socket's address, so it is reached by this. */
  private readonly descriptor = openSync(this.folder, "r");
  private readonly connections = new Set<Socket>();
  private readonly server = createServer((socket) => this.serve(socket));

  constructor(private readonly probes: ProgramProbes) {}

  async listen(): Promise<void> {
    await once(this.server.listen({ path: `/proc/self/fd/${this.descriptor}/socket`, backlog: 4096 }), "listening");
  }

  /** Any child that is still running goes on with its own modules. */
  hangUp(): void {
    this.server.close();
    for (const socket of this.connections) socket.destroy();
  }

  read(device: number, offset: number, length: number): Uint8Array {
    const [bytes, descriptor] = [new Uint8Array(length), openSync(join(this.folder, `${device}`), "r")];
    readSync(descriptor, bytes, 0, length, offset);
    closeSync(descriptor);
    return bytes;
  }

  remove(): void {
    this.hangUp();
    closeSync(this.descriptor);
    rmSync(this.folder, { recursive: true, force: true });
  }

  private serve(socket: Socket): void {
    const chunks: Buffer[] = [];
    let [received, needed] = [0, HEAD_BYTES];
    this.connections.add(socket);
    // A program may die in the middle of a message.
    socket.on("error", () => {}).on("close", () => this.connections.delete(socket));
    socket.on("data", async (chunk: Buffer) => {
      chunks.push(chunk);
      received += chunk.length;
      if (received < needed) return;
      const message = Buffer.concat(chunks);
      needed = HEAD_BYTES + message.readUInt32LE(8);
      if (received < needed) return;
      const [number, bytes] = await this.answer(
        message.readUInt32LE(0),
        message.readUInt32LE(4),
        message.subarray(HEAD_BYTES),
      );
      socket.end(Buffer.concat([bytesOf(Uint32Array.of(number, bytes?.length ?? 0)), ...(bytes ? [bytes] : [])]));
    });
  }

  private async answer(kind: Message, device: number, body: Buffer): Promise<[number: number, bytes?: Uint8Array]> {
    if (kind === Message.NewDevice) return [this.addDevice(body.readBigUInt64LE(0), body.readUInt32LE(8))];
    if (kind === Message.Unprobed) this.probes.leaveOut("a shader", body.toString());
    if (kind === Message.DeviceLost) this.isDeviceLost = true;
    const swapped = kind === Message.Module ? await this.probes.swap(device, new Uint8Array(body)) : null;
    return swapped ? [swapped.usedBytes, swapped.bytes] : [0];
  }

  private addDevice(address: bigint, abilities: number): number {
    const features = Object.entries(FEATURES).flatMap(([name, bit]) => (abilities & bit ? name : []));
    const number = this.probes.addDevice({ address, features, bytes: abilities & HAS_MEMORY ? RESULT_BYTES : 0 });
    const path = join(this.folder, `${number}`);
    writeFileSync(path, "");
    truncateSync(path, RESULT_BYTES);
    return number;
  }
}
