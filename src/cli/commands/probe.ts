import { sum } from "../../core/base/collections.js";
import { formatOf } from "../../core/containers/formats.js";
import type { ShaderProbeOptions } from "../../jobs/probe/shader/add-probes.js";
import type { ShaderProbe } from "../../jobs/probe/shader/probe-shader.js";
import { countText } from "../../jobs/text/describe.js";
import { withFlagNames } from "../../jobs/text/flag-names.js";
import { plural } from "../../jobs/text/plural.js";
import type { FileOptions } from "../../node/decode-file.js";
import { isStandardOutput } from "../../node/same-file.js";
import { isFolder, startsAs } from "../../node/walk.js";
import { type Arguments, bindingOf, Exit, type Flags, required, UsageError } from "../arguments.js";
import { decodeOptions } from "../decode-options.js";
import { print, printJson, warn } from "../output.js";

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
    input: [...(flags.input ?? []), ...inputs],
    layers: flags.none === undefined ? flags.layers : [],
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

function probesOf(flags: Flags): ShaderProbeOptions {
  if (SHADER_PROBES.every((flag) => flags[flag] === undefined))
    throw new UsageError("give --nan, --inf, --print or --counts");
  if ((flags.print === undefined) !== (flags.at === undefined))
    throw new UsageError("--print NAME and --at FILE:LINE go together");
  if (flags.binding !== undefined && flags.counts === undefined) throw new UsageError("--binding is for --counts");
  return {
    ...{ nan: flags.nan !== undefined, inf: flags.inf !== undefined, counts: flags.counts !== undefined },
    ...{ print: flags.print, at: flags.at, function: flags.function, file: flags.file },
    binding: flags.binding === undefined ? undefined : bindingOf(flags.binding),
    invocation: invocationOf(flags),
    onWarning,
  };
}

/** The output holds all the debug info that it is given, so the variable's stores are not asked. */
const optionsForOne = (flags: Flags): FileOptions => decodeOptions(flags, flags.store === undefined ? [] : undefined);

/** Of many shaders, some may not be in the store. */
function optionsForMany(flags: Flags): FileOptions {
  const options = optionsForOne(flags);
  return { ...options, store: options.store && [...[options.store].flat(), () => null] };
}

function printNeeds({ reports, counts, features }: ShaderProbe, subject: string): void {
  if (reports > 0)
    print(
      `${subject} can report from ${plural(reports, "place")}: turn on the validation layer's printf, and pipe the log through symbolize`,
    );
  if (counts)
    print(
      `${subject} counts in a storage buffer of ${counts.bytes} bytes, all zeros at first, at set ${counts.set}, binding ${counts.binding}`,
    );
  if (features.length > 0) print(`the device needs: ${features.join("; ")}`);
}

async function ofShader(file: string, output: string, flags: Flags): Promise<void> {
  const { probeShaderFile } = await import("../../node/probe/probe-shader-file.js");
  const result = await probeShaderFile(file, output, probesOf(flags), optionsForOne(flags));
  if (isStandardOutput(output)) return;
  if (flags.json !== undefined) printJson({ output, ...result });
  else {
    print(`wrote ${output}`);
    printNeeds(result, "it");
  }
}

async function ofFolder(paths: string[], output: string, flags: Flags): Promise<Exit> {
  if (flags.sidecar !== undefined) throw new UsageError("a sidecar is for one file: for several, use --store");
  const { probeFolder } = await import("../../node/probe/probe-folder.js");
  const result = await probeFolder(paths, output, probesOf(flags), optionsForMany(flags));
  const probed = result.files.filter(({ reason }) => reason === undefined);
  for (const { file, reason } of result.files) if (reason) onWarning(`${file} was copied as it is: ${reason}`);
  if (flags.json !== undefined) printJson({ output, ...result });
  else {
    print(`wrote ${output}, with ${probed.length} of its ${plural(result.files.length, "file")} probed`);
    printNeeds({ ...result, reports: sum(probed.map(({ reports }) => reports)) }, "the folder");
  }
  return probed.length > 0 ? Exit.Success : Exit.Failure;
}

export async function probe({ operands, flags, isAfterDashes }: Arguments): Promise<number> {
  const [file, ...inputs] = operands;
  const [forShader, forModel] = [FOR_SHADERS, FOR_MODELS].map((some) => some.find((flag) => flags[flag] !== undefined));
  if (forShader && forModel) throw new UsageError(`--${forShader} is for a shader, and --${forModel} for a model`);
  // The dashes also let a file's name start with one.
  if (isAfterDashes && !forModel && !startsAs(file, (start) => !!formatOf(start)))
    return (await import("./probe-program.js")).probeProgram(operands, probesOf(flags), optionsForMany(flags), flags);
  if (flags.ignore !== undefined) throw new UsageError("--ignore is for a program: probe FLAGS -- PROGRAM");
  if (forShader && flags.out === undefined)
    throw new UsageError("give -o OUT for the probed file, or put -- in front of a program to run");
  const output = required(flags, "out");
  const stray =
    forShader &&
    inputs.length > 0 &&
    operands.find((each) => !isFolder(each) && !startsAs(each, (start) => !!formatOf(start)));
  if (stray) throw new UsageError(`${stray} is no shader or folder: to run a program, put -- in front of it`);
  if (forShader && (inputs.length > 0 || isFolder(file))) return ofFolder(operands, output, flags);
  if (inputs.length > 0 && flags.input === undefined)
    throw new UsageError("probe takes one model; give its inputs with --input");
  await (forShader ? ofShader(file, output, flags) : ofModel(file, output, inputs, flags));
  return Exit.Success;
}
