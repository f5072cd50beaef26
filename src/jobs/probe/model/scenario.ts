// scenario.json, for arm/ai-ml-sdk-scenario-runner.
import { bytesIn, FORMATS } from "./formats.js";
import type { Run, RunPort } from "./runs.js";

export const SCENARIO = "scenario.json";

export const vgfName = ({ prefix }: Run): string => `${prefix}model.vgf`;

function resourceOf(port: RunPort, isOutput: boolean): object {
  const { file, shape, elementType, isBuffer } = port;
  const common = { uid: file, shader_access: isOutput ? "readwrite" : "readonly", [isOutput ? "dst" : "src"]: file };
  if (isBuffer) return { buffer: { ...common, size: bytesIn(port) } };
  return { tensor: { ...common, dims: shape, format: FORMATS[elementType].name } };
}

export function scenarioText(runs: Run[]): string {
  const commands = runs.map((run) => ({
    dispatch_vgf: {
      graph_ref: vgfName(run),
      bindings: [...run.inputs, ...run.outputs].map(({ binding, file }) => ({
        set: 0,
        id: binding,
        resource_ref: file,
      })),
    },
  }));
  const resources = runs.flatMap((run) => [
    { graph: { uid: vgfName(run), src: vgfName(run) } },
    ...run.inputs.map((port) => resourceOf(port, false)),
    ...run.outputs.map((port) => resourceOf(port, true)),
  ]);
  return `${JSON.stringify({ commands, resources }, null, 1)}\n`;
}
