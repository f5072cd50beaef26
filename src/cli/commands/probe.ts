import { probeModel } from "../../node/probe/probe-model.js";
import { countText } from "../../text/describe.js";
import { type Arguments, Exit, required, UsageError, withFlagNames } from "../arguments.js";
import { decodeOptions } from "../open.js";
import { plural, print, printJson, warn } from "../output.js";

export async function probe({ operands: [file, ...more], flags }: Arguments): Promise<Exit> {
  const output = required(flags, "out");
  if (more.length > 0 && flags.input === undefined)
    throw new UsageError("probe takes one file; give its inputs with --input");
  if (flags.none !== undefined && flags.layers !== undefined) throw new UsageError("give --layers or --none, not both");
  const result = await probeModel(file, output, {
    ...decodeOptions(flags),
    module: flags.module,
    input: [...(flags.input?.split("\n") ?? []), ...more],
    layers: flags.none === undefined ? flags.layers?.split("\n") : [],
    force: flags.force !== undefined,
    onWarning: (message) => warn(withFlagNames(message)),
  });
  if (flags.json !== undefined) printJson({ output, ...result });
  else {
    const { layers, outputBytes } = result;
    const saved = `the results of ${plural(layers.length, "layer")}, which need ${countText(outputBytes)} more bytes of memory`;
    print(`wrote ${output}, which saves ${layers.length > 0 ? saved : "only the model's own outputs"}`);
    print("to run it, in that folder: scenario_runner --scenario scenario.json");
  }
  return Exit.Success;
}
