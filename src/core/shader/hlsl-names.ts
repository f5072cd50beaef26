// DXC names what it makes after the HLSL that it came from. These give the HLSL back. No identifier of a user has a dot.
import { blockType } from "../code/accesses.js";
import type { InstructionTable } from "../code/table.js";
import { Op } from "../grammar/op.generated.js";

/** The block that DXC gathers loose uniforms in. */
export const LOOSE_GLOBALS = "$Globals";

const TYPE = /^@?type\.(.*)/s;
const IMAGE = /^(\w+)\.image(\.array)?$/;
const DIMENSIONS = new Map([
  ["1d", "Texture1D"],
  ["2d", "Texture2D"],
  ["3d", "Texture3D"],
  ["cube", "TextureCube"],
  ["buffer", "Buffer"],
  ["subpass", "SubpassInput"],
]);
const [MULTISAMPLED_WORD, SAMPLED_WORD, STORAGE_IMAGE] = [6, 7, 2];
const COMPARISONS = [Op.ImageSampleDrefImplicitLod, Op.ImageSampleDrefExplicitLod, Op.ImageDrefGather];

/** `uv` for `in.var.uv` or `param.var.uv`, and `main` for `src.main`. */
export function hlslName(name: string): string {
  return name === LOOSE_GLOBALS ? "" : name.replace(/^(?:(?:in|out|param|counter)\.var|src)\./, "");
}

export const isHlslType = (name: string | null): name is string => name !== null && TYPE.test(name);

/** `StructuredBuffer<Light>` for `type.StructuredBuffer.Light`. A template's record gives its own arguments. */
export function hlslTypeName(code: InstructionTable, name: string, isTemplate = false): string {
  const inner = TYPE.exec(name)?.[1];
  if (inner === undefined) return name;
  const [, dimension = "", array] = IMAGE.exec(inner) ?? [];
  if (DIMENSIONS.has(dimension)) return `${DIMENSIONS.get(dimension)}${array ? "Array" : ""}`;
  // Both kinds of sampler have one type.
  if (inner === "sampler") return code.rowsWith(...COMPARISONS).length === 0 ? "SamplerState" : inner;
  const [outer, ...argument] = inner.split(".");
  if (/^(PushConstant|ShaderRecordBuffer\w*)$/.test(outer) && argument.length > 0) return argument.join(".");
  return isTemplate || argument.length === 0 ? outer : `${outer}<${argument.join(".")}>`;
}

/** Textures that can be written or are multisampled share their debug type with the rest, so a variable's own type decides. */
export function withImageKind(code: InstructionTable, typeName: string, variable: number): string {
  const image = blockType(code, variable);
  if (code.opcode(image) !== Op.TypeImage || !isHlslType(code.nameOf(code.ids[image]))) return typeName;
  const name = code.word(image, MULTISAMPLED_WORD) ? typeName.replace(/^(Texture2D|SubpassInput)/, "$1MS") : typeName;
  return code.word(image, SAMPLED_WORD) === STORAGE_IMAGE && !name.startsWith("Subpass") ? `RW${name}` : name;
}
