// What probing a model writes.
import { sum } from "../../../core/base/collections.js";
import { SpirvError } from "../../../core/base/errors.js";
import { writeNpy } from "../../../core/io/npy.js";
import type { Model } from "../../../model/model.js";
import { sha256Of } from "../../../symbols/store/format.js";
import { debugInfoAdvice } from "../../text/advice.js";
import type { OpenFile, Piece } from "../../write/pieces.js";
import type { WriteOptions } from "../../write/plans.js";
import { expectKnownVgfs } from "../../write/vgf-version.js";
import { bytesIn } from "./formats.js";
import { assignInputs, assignRecorded, inputFor, type NamedArray } from "./inputs.js";
import { MANIFEST, manifestText, type ProbedLayer } from "./manifest.js";
import { modelHash } from "./model-hash.js";
import type { Recording } from "./recording.js";
import { chooseRuns, type Run, type RunPort } from "./runs.js";
import { SCENARIO, scenarioText, vgfName } from "./scenario.js";
import { tappedVgf } from "./tapped-vgf.js";
import { graphSegments, matchLayers, TapChooser } from "./taps.js";

/** Options for probing a model. */
export interface ModelProbeOptions extends WriteOptions {
  /** Names or globs. By default, every layer. An empty list gives the model as it is, for timing, and needs no inputs. */
  layers?: string[];
}

/** What a probe of a model holds. */
export interface ModelProbe {
  /** The delegates of a `.pte` that the scenario runs, in order. */
  delegates: number[];
  /** In run order. */
  layers: ProbedLayer[];
  /** The files that the run writes the model's own outputs to. */
  outputs: string[];
  /** The memory that the added outputs need, on the device and again on the disk. */
  outputBytes: number;
}

/** A recorded reference, with the inputs of each delegate. */
export interface Recorded {
  recording: Recording;
  delegates: NamedArray[][];
}

export interface ProbePlan {
  probe: ModelProbe;
  /** By name. The manifest is last. */
  files: Map<string, Piece[]>;
  /** What the run will write. */
  results: string[];
}

/** A delegate that follows CPU operators can be probed only with its own inputs. */
function runsWithInputs(runs: Run[], given: Map<RunPort, NamedArray>, { onWarning }: WriteOptions): Run[] {
  const left = runs.filter(({ inputs }) => !inputs.every((port) => given.has(port)));
  const which = left.map(({ delegate, segments }) => `delegate ${delegate} (module ${segments[0].module})`).join(", ");
  if (left.length > 0)
    onWarning?.(
      `CPU operators make the inputs of ${which}: to probe one, pick it with the option "module" and give its own inputs`,
    );
  return runs.filter((run) => !left.includes(run));
}

/** `described` is the file's model with its debug info, which may have come from a sidecar. */
export function planProbe(
  file: OpenFile,
  described: Model,
  inputs: NamedArray[] | Recorded,
  options: ModelProbeOptions,
  earlierTimings: string[] = [],
): ProbePlan {
  const isForTiming = options.layers?.length === 0;
  const chosen = chooseRuns(file.model, options.module);
  expectKnownVgfs(file);
  const [arrays, recorded] = Array.isArray(inputs) ? [inputs] : [[], inputs];
  const calls =
    file.model.steps?.filter(({ method, kind }) => method === chosen[0].method && kind === "delegate") ?? [];
  const given = recorded
    ? assignRecorded(
        chosen,
        calls.map(({ delegate }) => delegate),
        recorded.delegates,
      )
    : isForTiming && arrays.length === 0
      ? new Map<RunPort, NamedArray>()
      : assignInputs(chosen, arrays);
  const runs = isForTiming ? chosen : runsWithInputs(chosen, given, options);
  for (const unused of arrays.filter((each) => ![...given.values()].includes(each)))
    options.onWarning?.(`${unused.name} is not an input of the delegates that are probed`);

  const { method } = runs[0];
  const segments = isForTiming ? [] : graphSegments(described, method, recorded?.recording);
  if (recorded && !isForTiming && segments.every(({ layers }) => layers.length === 0)) {
    const advice = segments[0] && debugInfoAdvice(segments[0].module, file.model.container);
    const fault = `${recorded.recording.name} was recorded for another export: record it again, in the process that writes this file`;
    throw new SpirvError("no-match", advice ?? fault);
  }
  const layers = segments.flatMap((each) =>
    runs.some(({ delegate }) => delegate === each.segment.delegate) ? each.layers : [],
  );
  const wanted = options.layers ? matchLayers(layers, options.layers) : new Set(layers);
  const chooser = new TapChooser(segments, wanted, ({ offset, byteLength }) => sha256Of(file.read(offset, byteLength)));
  for (const run of runs) chooser.addRun(run);

  const outputs = runs.flatMap((run) => run.outputs.map((port) => port.file));
  const added = chooser.placed.filter(({ isNew }) => isNew);
  const files = new Map<string, Piece[]>();
  for (const run of runs) {
    for (const port of run.inputs) files.set(port.file, [writeNpy(inputFor(port, given.get(port)))]);
    files.set(
      vgfName(run),
      tappedVgf(
        file,
        run,
        added.filter((each) => each.run === run),
      ),
    );
  }
  const encoder = new TextEncoder();
  files.set(SCENARIO, [encoder.encode(scenarioText(runs))]);
  const delegates = runs.flatMap(({ delegate }) => delegate ?? []);
  const taps = chooser.placed.map(({ tap }) => tap);
  const manifest = {
    model: modelHash(file),
    method,
    delegates,
    modules: chooser.moduleKeys,
    taps,
    ...(recorded && { graph: recorded.recording.graph }),
    hasEveryLayer: wanted.size === layers.length,
    files: [...files.keys(), ...outputs],
    ...(earlierTimings.length > 0 && { earlierTimings }),
  };
  files.set(MANIFEST, [encoder.encode(manifestText(manifest))]);

  const probed = taps.map(({ layer, module, id, op, file, line, result, elementType, shape }) => ({
    layer,
    module,
    id,
    op,
    file,
    line,
    result,
    elementType,
    shape,
  }));
  return {
    probe: { delegates, layers: probed, outputs, outputBytes: sum(added.map(({ tap }) => bytesIn(tap))) },
    files,
    results: runs.flatMap((run) => run.outputs.map((port) => port.file)),
  };
}
