// Which variable a value is at one instruction, and the reverse. It follows control flow, which a plain lookup never needs.
import { CurrentValues } from "./current-values.js";
import type { ShaderInfo } from "./shader-info.js";
import type { Binding, VariableInScope } from "./variable.js";
import type { Entry, Holding } from "./variables.js";

const MOST_CANDIDATES = 16;

interface Given {
  entry: Entry;
  binding: Binding;
  /** As a `Holding` has it. */
  type: number;
}

export class Holders {
  private readonly current: CurrentValues;

  constructor(private readonly shader: ShaderInfo) {
    this.current = new CurrentValues(shader.records.code);
  }

  /** The variable that a value stands for at `row`, preferring one of the function there. */
  heldBy(holder: number, row: number): Holding | null {
    const { scopes, variables } = this.shader;
    const here = scopes.functionOf(scopes.at(row)?.scope ?? -1);
    const isLocal = ({ entry }: { entry: Entry }): boolean => scopes.functionOf(entry.scope) === here;
    const candidates = this.givenTo(holder);
    for (const { entry, binding, type } of [
      ...candidates.filter(isLocal),
      ...candidates.filter((each) => !isLocal(each)),
    ]) {
      const rivals = variables
        .inCopy(entry, row)
        .filter(({ declares, member }) => !declares && binding.member.startsWith(member));
      const last = this.current.lastBinding(row, rivals);
      if (binding.piece && last?.piece === binding.piece) return { path: binding.piece.path, type };
    }
    return null;
  }

  inScopeAt(row: number): VariableInScope[] {
    return this.shader.variables.inScopeAt(row).map(({ variable, entry, bindings }) => ({
      ...variable,
      current:
        entry.bindings.length > 0
          ? this.current.at(row, bindings)
          : variable.pieces.filter((piece) => !piece.optimizedOut),
    }));
  }

  /** The first few DebugValues that give a value to a variable. */
  private givenTo(holder: number): Given[] {
    const { variables } = this.shader;
    const { byValue, table } = variables;
    const given: Given[] = [];
    for (let at = byValue.first(holder + 1); at >= 0 && given.length < MOST_CANDIDATES; at = byValue.next(at)) {
      const entry = variables.entry(table.subjects[at] - 1);
      const binding = entry.bindings.find(({ row }) => row === table.claims[at]) as Binding;
      given.push({ entry, binding, type: variables.claimed(at)?.type ?? -1 });
    }
    return given;
  }
}
