// What the parts of a container are called when they are written out.
import type { TableEntry } from "../../model/segments.js";

export function safeName(name: string | null, fallback: string): string {
  return (name || fallback).replace(/[^\w-]/g, "_").slice(0, 80);
}

/** `table-1-blur.glsl`. It has no module index, so it goes by its place in the table, and by its VGF if that is not the first. */
export function shaderFileName({ vgf, tableIndex, name, language }: TableEntry): string {
  return `${vgf > 0 ? `vgf-${vgf}-` : ""}table-${tableIndex}-${safeName(name, "module")}.${language?.toLowerCase()}`;
}

/** The entries that hold GLSL or HLSL. */
export function isShaderText({ language, offset }: TableEntry): boolean {
  return (language === "GLSL" || language === "HLSL") && offset !== null;
}
