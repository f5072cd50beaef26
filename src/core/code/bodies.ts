import { Tag } from "../grammar/tags.js";
import type { ModuleData } from "../scan/module-data.js";
import type { Body } from "./table.js";

/** Where each function and graph lies. One whose end is missing stops at the next one's start. */
export function findBodies({ tags, ids, boundaries }: ModuleData): Body[] {
  const bodies: Body[] = [];
  let start = -1;
  const close = (end: number): void => {
    if (start >= 0) bodies.push({ kind: tags[start] === Tag.Graph ? "graph" : "function", id: ids[start], start, end });
    start = -1;
  };
  for (const row of boundaries) {
    const opens = tags[row] === Tag.Function || tags[row] === Tag.Graph;
    close(opens ? row : row + 1);
    if (opens) start = row;
  }
  close(tags.length);
  return bodies;
}
