// The lines that go under a line of a log.
import { describeLocation, hasDebugInfo, hex, type LineQuoter, touchText } from "../text/describe.js";
import { printable } from "../text/printable.js";
import type { Mention } from "./clues.js";
import type { MentionedLocation, Resolution } from "./resolve.js";

/** They are safe for a terminal. */
export function noteOf(...lines: string[]): string[] {
  return lines.map((text, at) => printable(at === 0 ? `    ↳ ${text}` : `      ${text}`));
}

/** In order, without repeats. */
export function locationsFor({ found }: Resolution, mentions: Mention[]): MentionedLocation[] {
  const locations = mentions.flatMap((mention) => found.get(mention) ?? []);
  if (locations.length < 2) return locations;
  return [...new Map(locations.map((location) => [keyOf(location), location])).values()];
}

const keyOf = ({ offset, id }: MentionedLocation): string => `${offset} ${id}`;

/** `shown` has what the message has had notes on. `lastLine` goes at the end of each note. */
export function notesOn(
  resolution: Resolution,
  shown: Set<string>,
  mentions: Mention[],
  quote: LineQuoter,
  lastLine?: string,
): string[] {
  const quoted = new Set<string>();
  const quoteOnce: LineQuoter = (file, number) => {
    const isNew = !quoted.has(`${number} ${file}`);
    quoted.add(`${number} ${file}`);
    return isNew ? quote(file, number) : null;
  };
  return mentions.flatMap((mention) => {
    const locations = resolution.found.get(mention) ?? [];
    const doubt = mention.kind === "quote" && locations.length > 1 ? "perhaps " : "";
    return locations.flatMap((location) => {
      if (!hasDebugInfo(location) || shown.has(keyOf(location))) return [];
      shown.add(keyOf(location));
      const { id, op, offset, access } = location;
      const [first, ...rest] = describeLocation(location, quoteOnce);
      const subject = id === null ? `${op} @${hex(offset)}` : `%${id}`;
      return noteOf(
        `${doubt}${subject}: ${first}`,
        ...rest,
        ...(access ? [touchText(access)] : []),
        ...(lastLine ? [lastLine] : []),
      );
    });
  });
}
