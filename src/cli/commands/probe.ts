import { countText } from "../../jobs/text/describe.js";
import { isStandardOutput } from "../../node/same-file.js";
import { type Arguments, bindingOf, Exit, type Flags, required, UsageError, withFlagNames } from "../arguments.js";
import { decodeOptions } from "../decode-options.js";
import { plural, print, printJson, warn } from "../output.js";

const SHADER_PROBES = ["nan", "inf", "print", "counts"] as const;
const FOR_SHADERS = [...SHADER_PROBES, "at", "binding", "invocation", "function", "file"] as const;
const FOR_MODELS = ["input", "layers", "none"] as const;

const onWarning = (message: string): void => warn(withFlagNames(message));

async function ofModel(file: string, output: string, inputs: string[], flags: Flags): Promise<void> {
  if (flags.none !== undefined && flags.layers !== undefined) throw new UsageError("give --layers or --none, not both");
  const { probeModel } = await import("../../node/probe/probe-model.js");
  const result = await probeModel(file, output, {
    ...decodeOptions(flags),
    module: flags.module,
    input: [...(flags.input?.split("\n") ?? []), ...inputs],
    layers: flags.none === undefined ? flags.layers?.split("\n") : [],
    force: flags.force !== undefined,
    onWarning,
  });
  if (flags.json !== undefined) {
    printJson({ output, ...result });
    return;
  }
  const { layers, outputBytes } = result;
  const saved = `the results of ${plural(layers.length, "layer")}, which need ${countText(outputBytes)} more bytes of memory`;
  print(`wrote ${output}, which saves ${layers.length > 0 ? saved : "only the model's own outputs"}`);
  print("to run it, in that folder: scenario_runner --scenario scenario.json");
}

function invocationOf({ invocation }: Flags): number[] | undefined {
  if (invocation === undefined) return undefined;
  const numbers = invocation
    .replace(/^\s*\(|\)\s*$/g, "")
    .trim()
    .split(/\s*,\s*|\s+/);
  if (numbers.length <= 3 && numbers.every((each) => /^\d+$/.test(each) && Number(each) < 2 ** 32))
    return numbers.map(Number);
  throw new UsageError(`--invocation takes one to three whole numbers, such as 640,360; not "${invocation}"`);
}

async function ofShader(file: string, output: string, flags: Flags): Promise<void> {
  if (SHADER_PROBES.every((flag) => flags[flag] === undefined))
    throw new UsageError("give --nan, --inf, --print or --counts");
  if ((flags.print === undefined) !== (flags.at === undefined))
    throw new UsageError("--print NAME and --at FILE:LINE go together");
  if (flags.binding !== undefined && flags.counts === undefined) throw new UsageError("--binding is for --counts");
  const probes = {
    ...{ nan: flags.nan !== undefined, inf: flags.inf !== undefined, counts: flags.counts !== undefined },
    ...{ print: flags.print?.split("\n"), at: flags.at, function: flags.function, file: flags.file?.split("\n") },
    binding: flags.binding === undefined ? undefined : bindingOf(flags.binding),
    invocation: invocationOf(flags),
    onWarning,
  };
  const { probeShaderFile } = await import("../../node/probe/probe-shader-file.js");
  // The output holds all the debug info that it is given, so the variable's stores are not asked.
  const options = decodeOptions(flags, flags.store === undefined ? [] : undefined);
  const result = await probeShaderFile(file, output, probes, options);
  if (isStandardOutput(output)) return;
  if (flags.json !== undefined) {
    printJson({ output, ...result });
    return;
  }
  const { reports, counts, features } = result;
  print(`wrote ${output}`);
  if (reports > 0)
    print(
      `it can report from ${plural(reports, "place")}: turn on the validation layer's printf, and pipe the log through symbolize`,
    );
  if (counts)
    print(
      `it counts in a storage buffer of ${counts.bytes} bytes, all zeros at first, at set ${counts.set}, binding ${counts.binding}`,
    );
  if (features.length > 0) print(`the device needs: ${features.join("; ")}`);
}

export async function probe({ operands: [file, ...inputs], flags }: Arguments): Promise<Exit> {
  const output = required(flags, "out");
  const [forShader, forModel] = [FOR_SHADERS, FOR_MODELS].map((some) => some.find((flag) => flags[flag] !== undefined));
  if (forShader && forModel) throw new UsageError(`--${forShader} is for a shader, and --${forModel} for a model`);
  if (inputs.length > 0 && flags.input === undefined)
    throw new UsageError("probe takes one file; give a model's inputs with --input");
  await (forShader ? ofShader(file, output, flags) : ofModel(file, output, inputs, flags));
  return Exit.Success;
}
