// Lists each entry point's descriptor bindings, and says which of them its code never touches.
// Usage: node examples/unused-resources.js examples/ripple.spv
import { readFileSync } from "node:fs";
import { decodeSync } from "spirv-debuginfo";
import { instructionsOf } from "spirv-debuginfo/instructions";

const [module] = decodeSync(readFileSync(process.argv[2])).modules;
const instructions = instructionsOf(module);

const decoration = (id, name) => instructions.decorationsOf(id).find((each) => each.name === name)?.operands[0].value;
const resources = [...instructions].filter(
  ({ op, id }) => op === "OpVariable" && decoration(id, "Binding") !== undefined,
);

/** The ids of a function and of all that it calls. */
function reachableFrom(id) {
  const reached = new Set([id]);
  for (const caller of reached) {
    for (const { op, operands } of instructions.between(instructions.functionAt(instructions.byId(caller).row)))
      if (op === "OpFunctionCall") reached.add(operands[0].value);
  }
  return reached;
}

for (const { name, executionModel, id } of instructions.entryPoints.filter((each) => each.executionModel)) {
  console.log(`${executionModel} ${JSON.stringify(name)}`);
  const functions = reachableFrom(id);
  for (const resource of resources) {
    const uses = instructions
      .usesOf(resource.id)
      .filter((use) => !use.isDebug && functions.has(instructions.functionAt(use.row)?.id));
    const lines = new Set(uses.map(({ location }) => location.line ?? "?"));
    const where = `set ${decoration(resource.id, "DescriptorSet")}, binding ${decoration(resource.id, "Binding")}`;
    console.log(
      `  ${where}: ${JSON.stringify(resource.access.path)} ${uses.length > 0 ? `at line ${[...lines].join(", ")}` : "is unused"}`,
    );
  }
}
