// The shaders of a running program, and which part of each device's memory they were given.

import { cached, sum } from "../../core/base/collections.js";
import { messageOf } from "../../core/base/errors.js";
import type { SpirvModule } from "../../model/module.js";
import { sha256Of } from "../../symbols/store/format.js";
import type { ShaderProbeOptions } from "../probe/shader/add-probes.js";
import { HEAD_WORDS } from "../probe/shader/marks.js";
import { reportsAt, type SiteReports } from "../probe/shader/outlets.js";
import { probeWhatFits } from "../probe/shader/what-fits.js";
import { type AddressedProbe, probeForMemory } from "./addressed.js";
import { labelOf } from "./labels.js";

export interface Device {
  address: bigint;
  /** How much memory it has for the probes; 0 if it can give none. */
  bytes: number;
  features: string[];
}

/** What one probed shader did, on all devices together. */
export interface ShaderResult {
  label: string;
  tag: string;
  bytes: Uint8Array;
  module: SpirvModule;
  probedFor: string[];
  places: number;
  hasRun: boolean;
  /** As a probed file's buffer has them; null without counts. */
  counts: Uint8Array | null;
  /** Of the places that reported. */
  reports: SiteReports[];
  warnings: string[];
}

export interface Unprobed {
  label: string;
  reason: string;
}

export interface ProgramRun {
  /** As a shell gives it: 128 and the number of a signal that ended the program. */
  status: number;
  signal: string | null;
  isDeviceLost: boolean;
  devices: number;
  shaders: ShaderResult[];
  unprobed: Unprobed[];
}

interface Shader {
  label: string;
  warnings: string[];
  probe?: AddressedProbe;
  /** By device: the byte where its part starts. */
  parts: Map<number, number>;
}

const PART_ALIGNMENT = 16;

/** `views` are of one shader's parts. */
function countsIn({ sites, memoryBytes }: AddressedProbe, views: DataView[]): Uint8Array {
  const counts = new DataView(new ArrayBuffer(4 * (sites[0]?.word ?? memoryBytes / 4 - 1)));
  for (const view of views)
    for (let at = 0; at < counts.byteLength; at += 8) {
      const [total, own] = [counts, view].map((each) => each.getBigUint64(at, true));
      counts.setBigUint64(at, at < 4 * HEAD_WORDS ? total | own : total + own, true);
    }
  return new Uint8Array(counts.buffer);
}

export class ProgramProbes {
  readonly unprobed: Unprobed[] = [];
  private readonly devices: (Device & { usedBytes: number })[] = [];
  /** By the hash of the program's own bytes. */
  private readonly shaders = new Map<string, Promise<Shader>>();

  /** `open` decodes a module, with any debug info that a store has for it. */
  constructor(
    private readonly options: ShaderProbeOptions,
    private readonly open: (bytes: Uint8Array) => Promise<SpirvModule>,
  ) {}

  get deviceCount(): number {
    return this.devices.length;
  }

  /** Gives its number, from 1. */
  addDevice(device: Device): number {
    return this.devices.push({ ...device, usedBytes: 0 });
  }

  leaveOut(label: string, reason: string): null {
    if (!this.unprobed.some((each) => each.label === label && each.reason === reason))
      this.unprobed.push({ label, reason });
    return null;
  }

  /** The module to run in place of one, and how much of the device's memory is now in use. Null if it is to run as it is. */
  async swap(number: number, bytes: Uint8Array): Promise<{ bytes: Uint8Array; usedBytes: number } | null> {
    const { label, probe, parts } = await cached(this.shaders, sha256Of(bytes), (hash) => this.probe(bytes, hash));
    const device = this.devices[number - 1];
    if (!probe) return null;
    const lacking =
      device.bytes === 0
        ? "bufferDeviceAddress, or memory to spare"
        : probe.features.find((each) => !device.features.includes(each));
    if (lacking) return this.leaveOut(label, `the device lacks ${lacking}`);
    if (!parts.has(number)) {
      if (device.usedBytes + probe.memoryBytes > device.bytes)
        return this.leaveOut(
          label,
          'the memory for results is full: probe less, with the option "file" or the option "function"',
        );
      parts.set(number, device.usedBytes);
      device.usedBytes += Math.ceil(probe.memoryBytes / PART_ALIGNMENT) * PART_ALIGNMENT;
    }
    return { bytes: probe.at(device.address + BigInt(parts.get(number) ?? 0)), usedBytes: device.usedBytes };
  }

  /** `read` gives some of a device's memory, as it was last saved. */
  async results(read: (device: number, offset: number, length: number) => Uint8Array): Promise<ShaderResult[]> {
    return (await Promise.all(this.shaders.values())).flatMap(({ label, warnings, probe, parts }) => {
      if (!probe || parts.size === 0) return [];
      const { tag, bytes, module, probedFor, places, sites, memoryBytes } = probe;
      const views = Array.from(parts, ([device, offset]) => new DataView(read(device, offset, memoryBytes).buffer));
      const reports = sites.flatMap((site) => {
        const each = views.map((view) => reportsAt(site, view));
        const count = sum(each.map((own) => own.count));
        return count === 0 ? [] : { ...each[0], count, first: each.flatMap(({ first }) => first).slice(0, site.kept) };
      });
      const hasRun = views.some((view) => view.getUint32(memoryBytes - 4, true) === 1);
      return {
        label,
        tag,
        bytes,
        module,
        probedFor,
        places,
        hasRun,
        counts: probe.hasCounts ? countsIn(probe, views) : null,
        reports,
        warnings,
      };
    });
  }

  private async probe(bytes: Uint8Array, hash: string): Promise<Shader> {
    const shader: Shader = { label: labelOf(undefined, hash), warnings: [], parts: new Map() };
    try {
      const module = await this.open(bytes);
      shader.label = labelOf(module, hash);
      const onWarning = (message: string): unknown => shader.warnings.push(message);
      shader.probe = probeWhatFits({ ...this.options, onWarning }, (options) => probeForMemory(module, options));
    } catch (error) {
      // Whatever went wrong, the program is waiting, and can run its own module.
      this.leaveOut(shader.label, messageOf(error));
    }
    return shader;
  }
}
