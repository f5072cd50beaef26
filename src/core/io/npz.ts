// NumPy's .npz files, one array at a time.
import { Reader, Uint8ArrayWriter, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { hasAscii } from "../base/bytes.js";
import { messageOf, SpirvError } from "../base/errors.js";
import { holdsText, type NumberArray, readNpy } from "./npy.js";

const LONGEST_ARRAY = 2 ** 31 - 1;

interface Seekable {
  size: number;
  read(offset: number, length: number): Uint8Array;
}

export interface ArrayArchive {
  /** In the order that they were saved. */
  keys: string[];
  read(key: string): Promise<NumberArray>;
}

class RangeReader extends Reader<Seekable> {
  constructor(private readonly file: Seekable) {
    super(file);
    this.size = file.size;
  }

  override async readUint8Array(offset: number, length: number): Promise<Uint8Array> {
    return this.file.read(offset, length);
  }
}

export async function openNpz(file: Seekable, name: string): Promise<ArrayArchive> {
  if (!hasAscii(file.read(0, 2), 0, "PK"))
    throw new SpirvError("bad-array", `${name} is not an .npz file: write it with numpy.savez`, 0);
  const damaged =
    (offset: number) =>
    (error: unknown): never => {
      throw new SpirvError("bad-array", `${name} is damaged or cut short: ${messageOf(error)}`, offset);
    };
  const zip = new ZipReader(new RangeReader(file), { useWebWorkers: false, checkSignature: true });
  const files = (await zip.getEntries().catch(damaged(file.size))).filter((entry) => !entry.directory);
  const entries = new Map(
    files.filter(({ filename }) => filename.endsWith(".npy")).map((entry) => [entry.filename.slice(0, -4), entry]),
  );
  if (entries.size === 0) throw new SpirvError("bad-array", `${name} holds no arrays: write it with numpy.savez`, 0);
  return {
    keys: [...entries.keys()],
    async read(key) {
      const entry = entries.get(key) as (typeof files)[number];
      if (entry.uncompressedSize > LONGEST_ARRAY)
        throw new SpirvError("limit-exceeded", `"${key}" in ${name} is over 2 GiB`, entry.offset);
      const bytes = await entry.getData(new Uint8ArrayWriter()).catch(damaged(entry.offset));
      // Such as a list of labels, which is no layer's result.
      return holdsText(bytes) ? { shape: [0], type: "text", values: [] } : readNpy(bytes, `"${key}" in ${name}`);
    },
  };
}
