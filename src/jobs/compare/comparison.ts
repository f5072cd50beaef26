// What comparing a run gives, and its wording.

import type { ProbedLayer, Suspect } from "../probe/model/manifest.js";
import { placeText } from "../text/describe.js";
import { plural } from "../text/plural.js";
import { EXACT_DB, type Score } from "./score.js";

/** One layer of a run, beside its reference. */
export interface ComparedLayer extends Pick<ProbedLayer, "layer" | "module" | "id" | "file" | "line"> {
  /** The key of the tensor that it was held to; null if it could not be matched. The whole model's key is "". */
  reference: string | null;
  /** The signal-to-noise ratio, in dB. An exact result has 150. Null if it was not matched, or has NaNs or infinities that the reference lacks. */
  sqnr: number | null;
  /** The largest error, in the reference's units; null where `sqnr` is. */
  maxError: number | null;
  /** The share of its values that were cut off at the ends of its integer range, from 0 to 1. */
  saturated: number;
  /** How many of its values are NaN or infinite. */
  nonFinite: number;
  /** What had to be worked out to compare it or, if it could not be matched, why not. */
  notes: string[];
}

/** What quantising costs one layer of a recorded reference. */
export interface LayerLoss extends Suspect {
  /** Its node in the exported graph. */
  node: string;
  /** That node's operator, such as "conv2d". */
  op: string;
  /** The ratio, in dB, of its result from exact inputs: what its own weights and scale leave. */
  own: number;
  /** The ratio of its result in the quantised graph, with all that it inherits. */
  total: number;
  /** The share of its values that its range cuts off, from 0 to 1. */
  saturated: number;
  /** Says which channels its scale rounds away, if many. */
  notes: string[];
}

/** What `compare --json` prints for a run. */
export interface RunComparison {
  /** "unchecked" where the reference cannot tell. */
  verdict: "wrong" | "sound" | "unchecked";
  /** The verdict as a sentence, with what it covered. */
  summary: string;
  /** In run order. With a recorded reference, each is held to the exported graph. */
  rows: ComparedLayer[];
  /** The first layer to go wrong; null if there is none, or no one layer stands out. One that was not probed has -1 for its module. */
  first: ComparedLayer | null;
  /** The other places that could be the cause. */
  suspects: Suspect[];
  /** Sentences that say where else the fault may be. */
  caveats: string[];
  /** Only with a recorded reference: its layers, the one that loses most by itself first. */
  losses?: LayerLoss[];
}

export const ROUGH = "That is rough, though no one layer is the cause: check that it is good enough for your task.";

/** A NaN is no distance from any number, so a layer that has new ones gets no figures. */
export function errorOf(score: Score | undefined): Pick<ComparedLayer, "sqnr" | "maxError"> {
  return score?.newNonFinite === 0 ? { sqnr: score.sqnr, maxError: score.maxError } : { sqnr: null, maxError: null };
}

/** Whether it was matched, and has NaNs or infinities that its reference lacks. */
export const isRuined = ({ reference, sqnr }: ComparedLayer): boolean => reference !== null && sqnr === null;

export const decibelText = (sqnr: number): string => (sqnr >= EXACT_DB ? "exact" : `${sqnr.toFixed(1)} dB`);

/** Outside any module, a layer's name is its place. */
export function layerText(place: Suspect): string {
  if (place.file === null) return place.layer;
  return placeText(place).endsWith(place.layer) ? placeText(place) : `${place.layer}, at ${placeText(place)}`;
}

export const saturatedText = (share: number): string | false =>
  share > 0.005 && `${(100 * share).toFixed(1)}% saturated`;

/** Such as "2.4 dB, 78.9% saturated". */
export function signsOf({ sqnr, saturated, nonFinite }: ComparedLayer): string {
  const signs = [
    sqnr !== null && decibelText(sqnr),
    saturatedText(saturated),
    nonFinite > 0 && `${plural(nonFinite, "value")} NaN or infinite`,
  ];
  return signs.filter(Boolean).join(", ");
}

export const shortPlace = ({ file, line }: Suspect): string =>
  file === null ? "" : `${file.split(/[\\/]/).at(-1)}:${line}`;

/** One sentence, or none. */
export function suspectsText({ suspects, first }: RunComparison): string[] {
  const places = suspects.map((place) =>
    place.file === null || place.layer === shortPlace(place) ? place.layer : `${place.layer} (${shortPlace(place)})`,
  );
  return places.length > 0 ? [`The cause may ${first ? "also " : ""}be in ${places.join(", ")}.`] : [];
}
