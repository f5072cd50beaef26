// The data of a graph's tensor constants, in the container or in the module.
import { bytesOf } from "../../core/base/bytes.js";
import { SpirvError } from "../../core/base/errors.js";
import { elementCount } from "../../core/base/shapes.js";
import { Op } from "../../core/grammar/op.generated.js";
import { TensorTypes } from "../../core/graph/tensor-types.js";
import type { SpirvModule } from "../../model/module.js";
import { type Weight, weightsOf } from "../../model/weights.js";
import { countText, tensorText } from "../text/describe.js";
import type { OpenFile } from "../write/pieces.js";

const MOST_ELEMENTS = 2 ** 24;
const CHUNK_ELEMENTS = 2 ** 18;
const COMPOSITES: readonly number[] = [Op.ConstantComposite, Op.ConstantCompositeReplicateEXT];

interface Data {
  elementBytes: number;
  read(offset: number, length: number): Uint8Array;
}

export class Constants {
  private readonly weights: Map<number, Weight>;
  private readonly types: TensorTypes;

  constructor(
    private readonly file: OpenFile,
    private readonly module: SpirvModule,
  ) {
    this.weights = new Map(weightsOf(module).map((weight) => [weight.id, weight]));
    this.types = new TensorTypes(module.resolver.code);
  }

  /** How the value `id` differs from `otherId` of another module; null if it does not, or neither is a constant. */
  changeTo(id: number, other: Constants, otherId: number): string | null {
    const [before, after] = [this.weights.get(id), other.weights.get(otherId)];
    const [old, fresh] = [before, after].map((weight) => (weight ? tensorText(weight) : "no constant"));
    if (old !== fresh) return `${old} -> ${fresh}`;
    if (!before || !after) return null;
    const count = elementCount((before.shape ?? []).map((size) => size ?? 0));
    const [oldData, freshData] = [this.dataOf(before, count), other.dataOf(after, count)];
    const size = oldData.elementBytes;
    if (size !== freshData.elementBytes || !Number.isInteger(size)) return "it is stored in another form";
    let differing = 0;
    for (let start = 0; start < count; start += CHUNK_ELEMENTS) {
      const length = Math.min(CHUNK_ELEMENTS, count - start) * size;
      const [a, b] = [oldData, freshData].map((data) => data.read(start * size, length));
      for (let at = 0; at < length; at++) {
        if (a[at] === b[at]) continue;
        differing++;
        at += size - 1 - (at % size);
      }
    }
    return differing === 0 ? null : `${countText(differing)} of ${countText(count)} values differ`;
  }

  private dataOf({ id, constantId, fileOffset, byteLength }: Weight, count: number): Data {
    if (constantId !== null && fileOffset !== null)
      return {
        elementBytes: (byteLength ?? 0) / (count || 1),
        read: (offset, length) => this.file.read(fileOffset + offset, length),
      };
    if (constantId !== null || count > MOST_ELEMENTS)
      throw new SpirvError(
        "cannot-probe",
        `the data of weight %${id} is not in the file: compare the .vgf or .pte that holds it`,
      );
    const elementBytes = Math.ceil((byteLength ?? count) / (count || 1));
    const bytes = new Uint8Array(count * elementBytes);
    this.fill(bytes, this.module.code.rowOf(id), 0);
    return { elementBytes, read: (offset, length) => bytes.subarray(offset, offset + length) };
  }

  /** A null constant leaves its zeros. */
  private fill(bytes: Uint8Array, row: number, depth: number): void {
    const { code } = this.module;
    const opcode = code.opcode(row);
    if (opcode === Op.ConstantTrue) bytes[0] = 1;
    if (opcode === Op.Constant) bytes.set(bytesOf(code.words(row, 3)).subarray(0, bytes.length));
    if (!COMPOSITES.includes(opcode) || depth > 8) return;
    const listed = code.allWords(row)?.subarray(3) ?? [];
    const count = opcode === Op.ConstantComposite ? listed.length : (this.types.of(row).shape?.[0] ?? 1);
    const size = Math.floor(bytes.length / count);
    for (let at = 0; at < count && size > 0; at++)
      this.fill(bytes.subarray(at * size, (at + 1) * size), code.rowOf(listed[at] ?? listed[0]), depth + 1);
  }
}
