import type { Variable, VariableInScope } from "../../core/shader/variable.js";
import { functionText, placeText } from "../../jobs/text/describe.js";
import { currentVariables } from "../../model/accesses.js";
import { type Arguments, Exit } from "../arguments.js";
import { openModel } from "../open.js";
import { printJson, printTable, warn } from "../output.js";
import { advisor } from "../print-location.js";
import { answer, instructionQuery } from "../queries.js";

function holdersText(variable: Variable | VariableInScope): string {
  const held = variable.pieces.filter((piece) => !piece.optimizedOut);
  const shown = "current" in variable ? variable.current : held;
  if (shown.length > 0)
    return shown.map(({ path, id }) => (path === variable.name ? `%${id}` : `${path}=%${id}`)).join(" ");
  return held.length > 0 ? "(unknown here)" : "(no value)";
}

export function printVariables(variables: Variable[], indent = ""): void {
  const rows = variables.map((variable) => [
    variable.name || "(anonymous)",
    variable.type ?? "",
    variable.kind === "global" ? "global" : `${variable.kind} of ${functionText(variable.function)}`,
    // A built-in has whatever line glslang had reached.
    variable.line > 0 && !variable.name.startsWith("gl_") ? placeText(variable) : "",
    holdersText(variable),
  ]);
  printTable(["variable", "type", "scope", "declared", "held by"], rows, indent);
}

export async function vars({ operands: [file], flags }: Arguments): Promise<Exit> {
  const query = flags.at === undefined ? undefined : instructionQuery(flags.at);
  const { model, modules } = await openModel(file, flags);
  const found = query === undefined ? undefined : answer(query, modules);
  if (found === null) {
    warn(`${query}: not found`);
    advisor(model)(modules[0]);
  }
  const lists = (found === null ? [] : found ? [found.module] : modules).map((module) => ({
    module: module.index,
    variables: found ? currentVariables(module, found.location) : module.variables,
  }));

  if (flags.json !== undefined)
    printJson(lists.flatMap(({ module, variables }) => variables.map((variable) => ({ module, ...variable }))));
  else if (lists.some(({ variables }) => variables.length > 0)) {
    for (const { module, variables } of lists)
      if (variables.length > 0) printVariables(variables, model.modules.length > 1 ? `module ${module}: ` : "");
  } else if (found !== null) warn("no source variables: they come with full debug info, as from glslang -gVS");
  return found === null ? Exit.Finding : Exit.Success;
}
