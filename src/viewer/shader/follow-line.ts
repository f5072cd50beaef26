import { diffArrays } from "diff";
import type { SourceIndex, SourceLine, SourcePage } from "./source-index.js";

/** Past this many edited lines, it is another file. */
const MOST_EDITS = 2000;

const textsOf = ({ lines }: SourcePage): string[] => lines.map(({ text }) => text?.trim() ?? "");
const hasText = ({ lines }: SourcePage): boolean => lines.some(({ text }) => text !== null);
const hasCode = ({ own, calls }: SourceLine): boolean => own.length + calls.length > 0;

/** Of the lines that an edit put in a line's place, the nearest to where it was. A comment does not stand for a statement. */
function nearestOf(added: SourceLine[], position: number, wantsCode: boolean): SourceLine | undefined {
  const candidates = wantsCode && added.some(hasCode) ? added.filter(hasCode) : added;
  return candidates.toSorted((a, b) => Math.abs(a.position - position) - Math.abs(b.position - position))[0];
}

function followText(line: SourceLine, page: SourcePage): SourceLine | undefined {
  const [before, after] = [line.page, page].map(textsOf);
  const changes = diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? [];
  let [old, fresh] = [0, 0];
  for (const [at, { added, removed, count }] of changes.entries()) {
    if (!added && line.position < old + count) {
      const position = fresh + line.position - old;
      if (!removed) return page.lines[position];
      const text = before[line.position];
      const isOnce = (texts: string[]): boolean => texts.filter((each) => each === text).length === 1;
      if (isOnce(before) && isOnce(after)) return page.lines[after.indexOf(text)];
      const next = changes[at + 1];
      return nearestOf(page.lines.slice(fresh, fresh + (next?.added ? next.count : 0)), position, hasCode(line));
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
  return page && hasText(page) && hasText(line.page) ? followText(line, page) : page?.byNumber.get(line.number ?? 0);
}
