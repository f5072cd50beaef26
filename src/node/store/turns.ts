// Any number of jobs may add to a store together, but one that deletes from it must be alone.
// Each job leaves an empty file in tmp/ while it works, and looks for the others' files only after it has made its own.
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readlinkSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { SpirvError } from "../../core/base/errors.js";
import { jsonBytes, sha256Of } from "../../symbols/store/format.js";
import { modifiedAt } from "../same-file.js";
import { codeOf } from "./folder.js";

export type Purpose = "adding" | "tidying";

/** Options for a job that may have to wait for another. */
export interface WaitOptions {
  /** Ends the wait. */
  signal?: AbortSignal;
  /** Told if the wait is long. */
  onWarning?: (message: string) => void;
}

const TURN_FILE = /^(adding|tidying)\.([\da-f]{16})\.(\d+)\.[\da-f-]{36}$/;
const RENEW_MS = 1000;
const POLL_MS = 50;
const LONG_WAIT_MS = 3000;
/** A job on another machine counts as killed once its file has stood still for this long. */
const SILENCE_MS = 30_000;

/** Where a process id means the same process. Containers may share a host's name, but not its ids. */
function processSpace(): string {
  const namespace = existsSync("/proc/self/ns/pid") ? readlinkSync("/proc/self/ns/pid") : "";
  return sha256Of(jsonBytes([hostname(), namespace])).slice(0, 16);
}

function hasExited(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/** Tells which jobs are dead. It compares no two machines' clocks. */
class Watch {
  private readonly seen = new Map<string, { modified: number; since: number }>();

  constructor(private readonly space: string) {}

  isDead(path: string): boolean {
    const [, , space, pid] = TURN_FILE.exec(basename(path)) ?? [];
    const modified = modifiedAt(path);
    if (modified === undefined || (space === this.space && hasExited(Number(pid)))) return true;
    const last = this.seen.get(path);
    if (last?.modified === modified) return Date.now() - last.since > SILENCE_MS;
    this.seen.set(path, { modified, since: Date.now() });
    return false;
  }
}

/** The names of the live jobs that cannot work beside this one. A dead job's file is deleted. */
function rivalsOf(path: string, watch: Watch): string[] {
  const [folder, own] = [dirname(path), basename(path)];
  const clashes = (name: string): boolean => [name, own].some((each) => each.startsWith("tidying"));
  return readdirSync(folder).filter((name) => {
    if (name === own || !TURN_FILE.test(name) || !clashes(name)) return false;
    if (!watch.isDead(join(folder, name))) return true;
    rmSync(join(folder, name), { force: true });
    return false;
  });
}

export class Turn {
  private renewedAt = 0;
  private timer?: NodeJS.Timeout;

  /** Another thread of the job that took a turn shares it by its path. */
  constructor(readonly path: string) {}

  /** `folder` is a store's tmp/. */
  static async take(folder: string, purpose: Purpose, { signal, onWarning }: WaitOptions): Promise<Turn> {
    const space = processSpace();
    const name = `${purpose}.${space}.${process.pid}.${randomUUID()}`;
    const turn = new Turn(join(folder, name));
    const watch = new Watch(space);
    try {
      for (let waited = 0; ; waited += POLL_MS) {
        writeFileSync(turn.path, "");
        const rivals = rivalsOf(turn.path, watch);
        if (rivals.length === 0) break;
        // Of two jobs that see each other, one must step back. "tidying" sorts last, so a stream of adders cannot starve it.
        if (rivals.some((rival) => rival > name)) turn.end();
        if (waited === LONG_WAIT_MS) onWarning?.(`waiting for another job to finish with the store ${dirname(folder)}`);
        await setTimeout(POLL_MS, undefined, { signal });
      }
    } catch (error) {
      turn.end();
      signal?.throwIfAborted();
      throw error;
    }
    turn.timer = setInterval(() => turn.renew(), RENEW_MS).unref();
    return turn;
  }

  /** Throws if another job took this one for dead, and so may have deleted its files. */
  confirm(): void {
    if (this.renew()) return;
    const fault = `this job stood still for so long that another took over the store ${dirname(dirname(this.path))}`;
    throw new SpirvError("cannot-write", `${fault}: run the command again`);
  }

  /** The same, and cheap enough to call for every file. Work that never yields would not let the timer run. */
  keep(): void {
    if (Math.abs(Date.now() - this.renewedAt) > RENEW_MS) this.confirm();
  }

  end(): void {
    clearInterval(this.timer);
    rmSync(this.path, { force: true });
  }

  private renew(): boolean {
    const now = new Date();
    try {
      utimesSync(this.path, now, now);
    } catch {
      // Some file systems do not let times be set.
      if (!existsSync(this.path)) return false;
    }
    this.renewedAt = now.getTime();
    return true;
  }
}
