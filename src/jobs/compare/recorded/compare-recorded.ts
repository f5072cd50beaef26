// A run beside the reference that was recorded at its export. Nothing is fitted.
import { SpirvError } from "../../../core/base/errors.js";
import { distinctPlaces, type Tap } from "../../probe/model/manifest.js";
import type { RecordedLayer, Recording } from "../../probe/model/recording.js";
import { lostText } from "../channels.js";
import {
  type ComparedLayer,
  decibelText,
  errorOf,
  type LayerLoss,
  layerText,
  ROUGH,
  type RunComparison,
  saturatedText,
  signsOf,
} from "../comparison.js";
import { layoutsOf } from "../layouts.js";
import { NO_CLAMP, type Pairing, score } from "../score.js";
import { type ProbeRun, readResult } from "../tensors.js";
import { type Loss, lossOf, readRecorded, tensorOf } from "./losses.js";
import {
  DIFFERS,
  type Figures,
  GOOD_OUTPUT,
  type Judgement,
  judge,
  lastingDifferences,
  POOR_LAYER,
} from "./verdict.js";

const SAMPLE = 4096;
/** A device may compute floats in half precision, at about 60 dB. This is the power of an error at 55. */
const FLOAT_ROUNDING = 10 ** -5.5;

interface Measured {
  layer: RecordedLayer;
  loss: Loss | null;
  /** Only if it was probed. */
  row?: ComparedLayer;
  excess: number | null;
  isEdge: boolean;
}

/** The graph may hold the axes in another order, so it is the closest of those that fit. */
async function pairingOf(
  run: ProbeRun,
  tap: Tap,
  recording: Recording,
  { key, quantization }: RecordedLayer,
): Promise<Pairing | undefined> {
  const saved = await readResult(run, {
    ...tap,
    zeroPoint: 0,
    isUnsigned: (quantization?.min ?? -1) === 0 && (quantization?.max ?? 0) > 127,
  });
  const result = tensorOf(tap.shape, saved.values, /int/.test(tap.elementType) ? quantization : null);
  const reference = await readRecorded(recording, `exported/${key}`, quantization);
  const ways = reference
    ? layoutsOf(tap.shape, reference.shape).map((layout) => ({ result, reference, layout, clamp: NO_CLAMP }))
    : [];
  return ways.map((way) => ({ way, noise: score(way, SAMPLE).noise })).sort((a, b) => a.noise - b.noise)[0]?.way;
}

function measure(
  { module, id }: Tap,
  pairing: Pairing | undefined,
  { layer, loss }: Measured,
): Pick<Measured, "row" | "excess"> {
  const place = { layer: layer.layer, module, id, file: layer.file, line: layer.line };
  const blank = { ...place, reference: null, sqnr: null, maxError: null, saturated: 0, nonFinite: 0 };
  if (!pairing) return { row: { ...blank, notes: [`its shape is not that of the node ${layer.key}`] }, excess: null };
  const scored = score(pairing);
  const { sqnr, noise, newNonFinite } = scored;
  const step = layer.quantization ? layer.quantization.scale ** 2 : FLOAT_ROUNDING * noise * 10 ** (sqnr / 10);
  const excess = newNonFinite > 0 ? Infinity : noise === 0 ? 0 : noise / Math.max(step, loss?.total.noise ?? 0);
  const notes = pairing.layout.text === null ? [] : [pairing.layout.text];
  return {
    row: {
      ...place,
      reference: layer.key,
      ...errorOf(scored),
      saturated: loss?.own.clippedShare ?? 0,
      nonFinite: newNonFinite,
      notes,
    },
    excess,
  };
}

function figuresOf(all: Measured[]): Figures[] {
  const positions = new Map(all.map(({ layer }, at) => [layer, at]));
  return all.map(({ layer, loss, excess, isEdge }) => ({
    inputs: layer.inputs.map((input) => positions.get(input) ?? 0),
    isOutput: layer.isOutput,
    isQuantised: !!layer.quantization,
    excess,
    isEdge: isEdge && excess !== null,
    loss: loss && {
      own: loss.own.sqnr,
      total: loss.total.sqnr,
      likeness: loss.total.likeness,
      losesChannels: !!loss.ownLost,
      hasLostChannels: !!loss.totalLost,
    },
  }));
}

function lossRow({ layer: { layer, file, line, key, op }, loss }: Measured): LayerLoss[] {
  if (!loss) return [];
  const notes = loss.ownLost && loss.own.sqnr >= POOR_LAYER.quantised ? [lostText(loss.ownLost)] : [];
  return [
    {
      layer,
      file,
      line,
      node: key,
      op,
      own: loss.own.sqnr,
      total: loss.total.sqnr,
      saturated: loss.own.clippedShare,
      notes,
    },
  ];
}

/** A layer that is accused for its own loss has that as its figures. */
function firstOf({ layer, row, loss }: Measured, isOfDevice: boolean): ComparedLayer {
  if (row && (isOfDevice || !loss)) return row;
  const { module = -1, id = 0 } = row ?? {};
  const { clippedShare = 0, newNonFinite = 0 } = loss?.own ?? {};
  return {
    layer: layer.layer,
    module,
    id,
    file: layer.file,
    line: layer.line,
    reference: layer.key,
    ...errorOf(loss?.own),
    saturated: clippedShare,
    nonFinite: newNonFinite,
    notes: [],
  };
}

function summaryOf({ verdict, cause, first, output }: Judgement, all: Measured[], named: ComparedLayer | null): string {
  const [probed, held] = [all.filter(({ row }) => row).length, all.filter(({ row }) => row?.reference).length];
  const rest = held < probed ? " (the rest could not be compared)" : "";
  const agreement = `The device agrees with the exported graph in ${held} of the ${probed} layers that were probed${rest}`;
  const ofOutput = all[output]?.loss;
  const culprit = named && `${layerText(named)} (${all[first].layer.op})`;
  if (cause === "device" && named)
    return `The device first differs from the exported graph at ${culprit}: ${signsOf(named)}. That is a fault of the export or the driver.`;
  if (verdict === "unchecked" || !ofOutput)
    return `${ofOutput ? "No layer of the run fits the reference" : "The float model's outputs are all zeros or NaNs, or are not the export's"}, so the run was not checked.`;
  const level = `the output is at ${decibelText(ofOutput.total.sqnr)} against the float model`.replace(
    "at exact",
    "exact",
  );
  if (cause === "drift") return `${agreement}, but ${level}, and no one layer is the cause.`;
  if (cause === "channels" && ofOutput.totalLost)
    return `${agreement}, but in the output ${lostText(ofOutput.totalLost)}. They are lost at ${culprit}.`;
  if (!named) return `${agreement}, and ${level}.`;
  const signs = [
    `${named.sqnr === null ? "NaNs or infinities" : decibelText(named.sqnr)} by itself`,
    saturatedText(named.saturated),
  ]
    .filter(Boolean)
    .join(", ");
  return `${agreement}, but ${level}.\nThe layer that goes wrong is ${culprit}: ${signs}.`;
}

export async function compareRecorded(
  run: ProbeRun,
  recording: Recording,
  { signal, onLayer }: { signal?: AbortSignal; onLayer?: (pairing: Pairing | undefined) => void },
): Promise<RunComparison> {
  const { taps, graph, hasEveryLayer, delegates } = run.manifest;
  if (graph !== recording.graph)
    throw new SpirvError(
      "no-match",
      `the run was not probed with ${recording.name}: probe again, and give that as the option "input"`,
    );
  const all: Measured[] = [];
  for (const layer of recording.layers) {
    signal?.throwIfAborted();
    all.push({ layer, loss: await lossOf(recording, layer), excess: null, isEdge: false });
  }
  const byKey = new Map(all.map((each) => [each.layer.key, each]));
  const used = new Set(taps.flatMap(({ after }) => after));
  const probed: Measured[] = [];
  for (const [at, tap] of taps.entries()) {
    signal?.throwIfAborted();
    const measured = byKey.get(tap.key);
    if (!measured)
      throw new SpirvError("no-match", `${recording.name} has no node called ${tap.key}: probe again with it`);
    const pairing = await pairingOf(run, tap, recording, measured.layer);
    probed.push(
      Object.assign(measured, measure(tap, pairing, measured), {
        isEdge: !used.has(at) || !tap.result.startsWith("layer-"),
      }),
    );
    onLayer?.(pairing);
  }

  const figures = figuresOf(all);
  const judgement = judge(figures);
  const lasting = lastingDifferences(figures);
  const passing = all.flatMap(({ row, excess }, at) =>
    row && (excess ?? 0) > DIFFERS && !lasting.includes(at) ? row : [],
  );
  for (const row of passing)
    Object.assign(row, {
      reference: null,
      sqnr: null,
      maxError: null,
      notes: [`it differs from ${row.reference}, but later layers differ by no more than quantising lost`],
    });
  const losses = all.flatMap(lossRow).sort((a, b) => a.own - b.own);
  const isRough =
    judgement.verdict === "sound" && (all[judgement.output].loss?.total.sqnr ?? 0) < GOOD_OUTPUT.quantised;
  const first = judgement.first < 0 ? null : firstOf(all[judgement.first], judgement.cause === "device");
  return {
    verdict: judgement.verdict,
    summary: summaryOf(judgement, all, first),
    rows: probed.flatMap(({ row }) => row ?? []),
    first,
    suspects: distinctPlaces(judgement.suspects.map((at) => all[at].layer)).filter(
      ({ layer, line }) => layer !== first?.layer || line !== first.line,
    ),
    caveats: [
      (!hasEveryLayer || delegates.length < recording.delegates.length) &&
        "Only some layers were probed, so the device may differ in another.",
      judgement.verdict === "sound" &&
        losses[0]?.own < POOR_LAYER.quantised &&
        `${layerText(losses[0])} keeps only ${decibelText(losses[0].own)} by itself, which this input's output does not show. Another input's may.`,
      judgement.verdict === "wrong" &&
        judgement.cause !== "device" &&
        passing.length > 0 &&
        `This loss could hide a fault of the device, which first differs at ${layerText(passing[0])}. Compare again once it is mended.`,
      isRough && ROUGH,
    ].filter((caveat) => typeof caveat === "string"),
    losses,
  };
}
