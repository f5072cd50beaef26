// How the operators of a PyTorch model are grouped.
import { expect, test } from "vitest";
import { cli, scratch } from "../support/command.js";
import { vgf } from "../support/containers.js";
import { graphModule } from "../support/modules.js";

const path = scratch();
const LIBRARY = "/venv/site-packages/transformers/bert.py";
const TORCH = "/venv/site-packages/torch/nn/modules/linear.py";

/** Each level is a module's path and class, and the file and line of its `forward`, outermost first. */
function name(node: string, ...levels: [string, string, string, number][]) {
  return JSON.stringify({
    aten_info: { node_name: node },
    torch_info: {
      stack_trace: levels.map(([, , file, line]) => `File "${file}", line ${line}, in forward`),
      nn_module_stack: Object.fromEntries(levels.map(([layer, type]) => [`L__self__${layer}`, [layer, type]])),
    },
  });
}

function graph(...names: string[]) {
  const records = names.map((text, at) => `DebugOperation %g $${JSON.stringify(text)} %${["abs", "add", "ceil"][at]}`);
  return graphModule(`%g = DebugGraph %graph $"g"\n${records.join("\n")}`);
}

const groups = (file: string, ...flags: string[]) =>
  cli(["size", file, "--json", ...flags])
    .json()
    .rows.flatMap((row) => row.name ?? [])
    .sort();

test("operators of the root module go by their line, since each delegate reuses a node's name", () => {
  const delegates = [68, 70].map((line) => ({ code: graph(name("matmul", ["", "net.Net", "/net.py", line])).bytes }));
  const file = path("root.vgf", vgf(delegates));
  for (const by of ["layer", "prefix"]) expect(groups(file, "--by", by)).toEqual(["net.py:68", "net.py:70"]);
});

const inBert = (layer: string, type: string, line: number) =>
  name(
    "linear",
    ["", "net.Wrapper", "/net.py", 30],
    ["body", "net.Body", "/net.py", 12],
    [layer, `transformers.${type}`, LIBRARY, line],
    [`${layer}.dense`, "torch.nn.Linear", TORCH, 134],
  );
const wrapped = graph(inBert("body.attention", "Attention", 200), inBert("body.output", "Output", 300));
const file = path("wrapped.spv", wrapped.bytes);

test.each([
  ["own", ["/net.py:12"], ["Body.forward"]],
  ["innermost", [`${LIBRARY}:200`, `${LIBRARY}:300`], ["Attention.forward", "Output.forward"]],
  ["outermost", ["/net.py:30"], ["Wrapper.forward"]],
])("--frame %s", (frame, lines, functions) => {
  expect(groups(file, "--frame", frame)).toEqual(lines);
  expect(groups(file, "--frame", frame, "--by", "function")).toEqual(functions);
  const timings = path("times.csv", `id,ms\n${wrapped.ids.abs},2\n${wrapped.ids.add},1\n`);
  const { rows } = cli(["profile", file, timings, "--frame", frame, "--json"]).json();
  expect(rows.map((row) => row.name)).toEqual(lines);
});

test("lookup's JSON has what its text shows", () =>
  expect(cli(["lookup", file, wrapped.ids.abs, "--json"]).json()).toMatchObject([
    { shape: [1, 8, 8], elementType: "float32", node: "linear", ownFrame: { file: "/net.py", line: 12 } },
  ]));
