// A CI gate for a compiler pass: it fails if the pass broke or dropped debug info.
// Usage: node examples/pass-gate.js examples/ripple.spv examples/ripple-optimized.spv
import { decodeFile } from "spirv-debuginfo/node";
import { coverage, diff, printable } from "spirv-debuginfo/reports";

const LEAST_PERCENT = 90;

const [before] = (await decodeFile(process.argv[2])).modules;
const [after] = (await decodeFile(process.argv[3])).modules;
const { operators, instructions } = coverage(after);
const percent = operators.percent ?? instructions.percent ?? 0;
const { lost, uncertain, unchecked } = diff(before, after);

const faults = [
  ...(unchecked.length > 0 ? ["the input had no debug info to keep"] : []),
  ...after.diagnostics.filter(({ severity }) => severity === "error").map(({ message }) => message),
  ...lost.map(({ kind, name }) => `lost ${kind} ${name}`),
  ...(percent < LEAST_PERCENT ? [`only ${percent.toFixed(1)}% of the code has a location`] : []),
];
for (const { kind, name } of uncertain) console.warn(printable(`may have lost ${kind} ${name}`));
for (const fault of faults) console.log(printable(fault));
console.log(faults.length === 0 ? "the pass kept its debug info" : "the pass failed the gate");
process.exitCode = faults.length === 0 ? 0 : 1;
