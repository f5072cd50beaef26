import { isSpirvError } from "../../../core/base/errors.js";
import { type ShaderProbeOptions, wantsReports } from "./add-probes.js";

function takes(options: ShaderProbeOptions, probe: (options: ShaderProbeOptions) => unknown): boolean {
  try {
    probe({ ...options, onWarning: undefined });
    return true;
  } catch (error) {
    if (!isSpirvError(error)) throw error;
    return false;
  }
}

/**
 * For one of many shaders, which need not all have the line to print at, or lines to count. It gets the probes that it can take,
 * and `onWarning` is told why it lacks the rest. It throws only if it can take none.
 */
export function probeWhatFits<Probed>(
  options: ShaderProbeOptions,
  probe: (options: ShaderProbeOptions) => Probed,
): Probed {
  const warnings: string[] = [];
  try {
    const probed = probe({ ...options, onWarning: (message) => warnings.push(message) });
    for (const message of warnings) options.onWarning?.(message);
    return probed;
  } catch (error) {
    const [path, ...others] = options.print ?? [];
    if (!isSpirvError(error)) throw error;
    // Of several variables, the first that cannot be printed by itself is dropped.
    const unfit =
      others.length > 0 ? options.print?.find((each) => !takes({ ...options, print: [each] }, probe)) : path;
    const rest = unfit
      ? { ...options, print: options.print?.filter((each) => each !== unfit) }
      : { ...options, counts: false };
    if (!(unfit || options.counts) || !(wantsReports(rest) || rest.counts)) throw error;
    const probed = probeWhatFits(rest, probe);
    options.onWarning?.(`${unfit ? `${unfit} is not printed` : "nothing is counted"}: ${error.message}`);
    return probed;
  }
}
