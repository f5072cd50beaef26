import { Column, NO_WORDS } from "../base/collections.js";
import { LazyList } from "../base/lazy-list.js";
import type { IndexedCode } from "../code/indexed-code.js";
import { Tag } from "../grammar/tags.js";
import { LayerNumbers } from "./layer-numbers.js";
import type { Layer } from "./types.js";

/** Gives the layers of the operators at some rows, in the order of their first. A name is decoded only when it is read. */
export function layerLister(code: IndexedCode): (rows: Uint32Array) => LazyList<Layer> {
  const numbers = new LayerNumbers(code);
  const positions = new Uint32Array(code.spans.ends[Tag.String]);
  return (rows) => layersOf(code, numbers, positions, rows);
}

/** `positions` has room for each layer's place in the list, by its string. */
function layersOf(
  code: IndexedCode,
  numbers: LayerNumbers,
  positions: Uint32Array,
  rows: Uint32Array,
): LazyList<Layer> {
  const { links, ids } = code;
  // By layer: its string, and its last member. By member: its operator's row, and 1 + the member before it.
  const [strings, lasts, members, earlier] = [0, 1, 2, 3].map(() => new Column(NO_WORDS));
  numbers.restart();
  for (const row of rows) {
    for (let link = links.first(ids[row]); link >= 0; link = links.next(link)) {
      const string = numbers.ofLink(link);
      if (string < 0) continue;
      if (numbers.count > strings.length) {
        positions[string] = strings.length;
        strings.push(string);
        lasts.push(0);
      }
      const last = lasts.data[positions[string]];
      if (last > 0 && members.data[last - 1] === row) continue;
      members.push(row);
      earlier.push(last);
      lasts.data[positions[string]] = members.length;
    }
  }
  return new LazyList(strings.length, (layer) => {
    const found: number[] = [];
    for (let member = lasts.data[layer]; member > 0; member = earlier.data[member - 1])
      found.push(ids[members.data[member - 1]]);
    return { name: numbers.nameOf(strings.data[layer]), ids: found.reverse() };
  });
}
