// Every kind of probe of one shader.
import { decodeSync, SpirvError } from "../../src/entry/index.js";
import { probeShader, type ShaderProbeOptions } from "../../src/entry/write.js";

/** For prints, each variable that can be seen at each of some lines. A refusal must be of a print, or for want of lines. */
export function everyProbe(bytes: Uint8Array, mostLines = 6): { options: ShaderProbeOptions; bytes: Uint8Array }[] {
  const [module] = decodeSync(bytes).modules;
  const lines = new Map(
    module.locations
      .filter((each) => each.line && module.code.isExecutable(module.rowOf(each)))
      .map((each) => [`${each.file}:${each.line}`, each]),
  );
  const prints = [...lines]
    .filter((_, at) => at % Math.ceil(lines.size / mostLines) === 0)
    .map(([at, location]) => module.variablesAt(location).map(({ name }) => ({ print: [name], at })));
  const attempt = (options: ShaderProbeOptions) => {
    try {
      return [{ options, bytes: probeShader(module, options).bytes }];
    } catch (error) {
      if (error instanceof SpirvError && (options.print || (options.counts && lines.size === 0))) return [];
      throw error;
    }
  };
  const printed = prints.flatMap((some) => {
    const print = some.filter((options) => attempt(options).length > 0).flatMap((options) => options.print);
    return print.length > 0 ? attempt({ print, at: some[0].at }) : [];
  });
  return [
    ...[{ nan: true }, { inf: true }, { counts: true }, { nan: true, counts: true, invocation: [1] }].flatMap(attempt),
    ...printed,
  ];
}
