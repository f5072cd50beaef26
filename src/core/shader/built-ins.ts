// DXC and Slang give a built-in no name, so it is called what its language calls it.

import { Decorated } from "../code/decorations.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { BUILT_INS } from "../grammar/core.generated.js";
import { sourceLanguageName } from "../grammar/names.js";
import { parseNumbered } from "../grammar/numbered.js";
import { Op } from "../grammar/op.generated.js";
import { Producer, producerOf } from "../grammar/producers.js";
import { SourceWord } from "../grammar/sets.js";

/** By the grammar's name. Those that two semantics share, or that HLSL reaches by a function, keep that name. */
const SEMANTICS: Readonly<Record<string, string>> = {
  Position: "SV_Position",
  FragCoord: "SV_Position",
  ClipDistance: "SV_ClipDistance",
  CullDistance: "SV_CullDistance",
  VertexIndex: "SV_VertexID",
  InstanceIndex: "SV_InstanceID",
  PrimitiveId: "SV_PrimitiveID",
  Layer: "SV_RenderTargetArrayIndex",
  ViewportIndex: "SV_ViewportArrayIndex",
  TessLevelOuter: "SV_TessFactor",
  TessLevelInner: "SV_InsideTessFactor",
  TessCoord: "SV_DomainLocation",
  FrontFacing: "SV_IsFrontFace",
  SampleId: "SV_SampleIndex",
  SampleMask: "SV_Coverage",
  FragDepth: "SV_Depth",
  FragStencilRefEXT: "SV_StencilRef",
  ViewIndex: "SV_ViewID",
  BaryCoordKHR: "SV_Barycentrics",
  WorkgroupId: "SV_GroupID",
  LocalInvocationId: "SV_GroupThreadID",
  GlobalInvocationId: "SV_DispatchThreadID",
  LocalInvocationIndex: "SV_GroupIndex",
  ResourceHeapEXT: "ResourceDescriptorHeap",
  SamplerHeapEXT: "SamplerDescriptorHeap",
};

let names: Map<number, string> | undefined;

function isHlsl(code: IndexedCode): boolean {
  if ([Producer.Dxc, Producer.Slang].includes(producerOf(code.data.generator))) return true;
  return code
    .rowsWith(Op.Source)
    .some((row) => /HLSL|Slang/.test(sourceLanguageName(code.word(row, SourceWord.Language)) ?? ""));
}

/** Null for an id that is no built-in. */
export function builtInName(code: IndexedCode, id: number): string | null {
  const site = code.decorations
    .of(id)
    .find(({ row, word, member }) => member === null && code.word(row, word) === Decorated.BuiltIn);
  if (!site) return null;
  names ??= parseNumbered(BUILT_INS);
  const name = site.word + 1 < code.length(site.row) && names.get(code.word(site.row, site.word + 1));
  return name ? (isHlsl(code) && SEMANTICS[name]) || name : null;
}
