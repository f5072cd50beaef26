// What memory and variables an instruction deals with.
import { touchedRows } from "../core/code/accesses.js";
import { allPorts } from "../core/graph/ports.js";
import type { Location } from "../core/lookup/location.js";
import type { Access } from "../core/shader/accesses.js";
import type { VariableInScope } from "../core/shader/variable.js";
import type { SpirvModule } from "./module.js";

/**
 * The memory or image that an instruction reads, writes, points into or declares, or null if it has none.
 * Give a byte of the module, or a location.
 * @example
 * accessAt(module, 0xb38)?.path; // "cells.heat[cell]"
 * @group Start here
 */
export function accessAt(module: SpirvModule, place: number | Location): Access | null {
  const row = module.resolver.rowAt(place);
  return touchedRows(module.code, row).length > 0 ? module.resolver.accesses.at(row) : null;
}

/**
 * The declaration of the resource at a descriptor binding, and every instruction that may touch it.
 * @example
 * findBinding(module, 0, 1).map(({ file, line }) => `${file}:${line}`);
 * @group Start here
 */
export function findBinding(module: SpirvModule, set: number, binding: number): Location[] {
  const { code } = module.resolver;
  const ports = allPorts(code, module.parts.found.bindingNames).filter(
    (port) => (port.set ?? 0) === set && port.binding === binding,
  );
  const rows = new Set([...module.resolver.accesses.atBinding(set, binding), ...ports.map(({ id }) => code.rowOf(id))]);
  return [...rows].sort((a, b) => a - b).flatMap((row) => module.lookupRow(row) ?? []);
}

/**
 * The source variables that are in scope at an instruction, each with the ids that hold it just before the instruction runs.
 * @example
 * for (const { name, current } of currentVariables(module, 0x700)) console.log(name, current.map(({ id }) => id));
 * @group Start here
 */
export function currentVariables(module: SpirvModule, place: number | Location): VariableInScope[] {
  const row = module.resolver.rowAt(place);
  return row < 0 ? [] : module.resolver.accesses.holders.inScopeAt(row);
}
