import type { Line } from "../shader/lines.js";
import type { LexicalScope } from "../shader/scopes.js";
import type { SpirvModule } from "./module.js";

/**
 * Visits the rows of a module's functions and graphs in runs, each with the one `lineOf` and `scopeOf` that its instructions have.
 * `end` is one past the run's last row. The next visit overwrites `line`, so copy what you keep.
 */
export function forEachPlace(
  module: SpirvModule,
  visit: (start: number, end: number, line: Line | null, scope: LexicalScope | null) => void,
): void {
  const { code, shader } = module.resolver;
  const { lines, scopes } = shader;
  for (const { start, end } of code.bodies) {
    for (let row = start; row < end; row++) {
      if (code.isDebug(row)) continue;
      const next = shader.placeEnd(row, end);
      visit(row, next, lines.at(row, true), scopes.describe(row));
      row = next - 1;
    }
  }
}
