import { diffArrays } from "diff";
import type { SourceIndex, SourceLine, SourcePage } from "./source-index.js";

/** Past this many edited lines, it is another file. */
const MOST_EDITS = 2000;

const textsOf = ({ lines }: SourcePage): string[] => lines.map(({ text }) => text?.trim() ?? "");
const hasText = ({ lines }: SourcePage): boolean => lines.some(({ text }) => text !== null);

/** A line's position after an edit. A line that was changed in place keeps its position among those changed with it. */
function followPosition(position: number, before: string[], after: string[]): number | undefined {
  const changes = diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? [];
  let [old, fresh] = [0, 0];
  for (const [at, { added, removed, count }] of changes.entries()) {
    if (!added && position < old + count) {
      if (!removed) return fresh + position - old;
      const text = before[position];
      const isOnce = (texts: string[]): boolean => texts.filter((each) => each === text).length === 1;
      if (isOnce(before) && isOnce(after)) return after.indexOf(text);
      const next = changes[at + 1];
      return next?.added && next.count === count ? fresh + position - old : undefined;
    }
    if (!added) old += count;
    if (!removed) fresh += count;
  }
  return undefined;
}

/** The line of a later build that has a line's statement. With no text on either side, only its number can be kept. */
export function followLine(line: SourceLine, index: SourceIndex): SourceLine | undefined {
  const page = index.pageLike(line.page.file);
  if (page === line.page) return line;
  if (!page || !hasText(page) || !hasText(line.page)) return page?.byNumber.get(line.number ?? 0);
  return page.lines[followPosition(line.position, textsOf(line.page), textsOf(page)) ?? -1];
}
