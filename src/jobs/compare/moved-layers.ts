// A layer's key has its source lines, which any edit above them moves.
import { groupBy } from "../../core/base/collections.js";
import { layerOfParts, parseName } from "../../core/graph/names.js";
import type { Tap } from "../probe/model/manifest.js";

const withoutPlaces = (key: string): string => layerOfParts(parseName(key).parts) ?? key;

/** Gives each tap the reference's key for its name. Namesakes are paired in order, if both sides have as many. */
export function keyedAsIn(keys: string[], taps: Tap[]): Tap[] {
  const theirs = groupBy(keys, withoutPlaces);
  const ours = groupBy(taps, ({ key }) => withoutPlaces(key));
  return taps.map((tap) => {
    const name = withoutPlaces(tap.key);
    const [namesakes = [], offered = []] = [ours.get(name), theirs.get(name)];
    return offered.length === namesakes.length ? { ...tap, key: offered[namesakes.indexOf(tap)] } : tap;
  });
}
