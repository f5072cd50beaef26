import { isSpirvError } from "../../../core/base/errors.js";
import type { ShaderProbeOptions } from "./add-probes.js";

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
    const dropped = options.print?.length ? "print" : "counts";
    const rest = { ...options, [dropped]: undefined };
    if (!isSpirvError(error) || !options[dropped] || !(rest.nan || rest.inf || rest.counts)) throw error;
    const probed = probeWhatFits(rest, probe);
    options.onWarning?.(`nothing is ${dropped === "print" ? "printed" : "counted"}: ${error.message}`);
    return probed;
  }
}
