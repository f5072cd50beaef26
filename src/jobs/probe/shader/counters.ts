// Counts how often each region runs.
import type { Editor } from "../../edit/editor.js";
import { addCall, addFunction, addIf } from "./functions.js";
import type { Invocation } from "./invocation.js";
import { COUNTS_MAGIC, counterName, HEAD_WORDS } from "./marks.js";
import type { ProbeMemory } from "./memory.js";

export function addCounters(
  editor: Editor,
  memory: ProbeMemory,
  regions: number[][],
  { tag, invocation }: { tag: string; invocation?: Invocation },
): void {
  const head = memory.allocate(HEAD_WORDS);
  const count = addFunction(editor, [editor.type("OpTypeInt", 32, 0)], (body, [low]) =>
    addIf(editor, body, invocation?.isWanted(body), () => {
      const isFirst = body.add("OpIEqual", editor.type("OpTypeBool"), memory.increment(body, low), editor.uint(0));
      addIf(editor, body, isFirst, () => {
        for (const [at, word] of [COUNTS_MAGIC, Number.parseInt(tag, 16)].entries())
          memory.atomic(body, "OpAtomicExchange", editor.uint(head + at), editor.uint(word));
      });
    }),
  );
  editor.add("OpName", count, counterName(tag, editor.module.bound));
  for (const [first] of regions) addCall(editor, editor.before({ row: first }), count, editor.uint(memory.allocate(2)));
}
