// Adds the calls that report, and one function for all those that are alike.
import { cached } from "../../../core/base/collections.js";
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";
import { addCall, addFunction, addIf } from "./functions.js";
import type { Invocation } from "./invocation.js";
import { argumentsFor, formatOf, scalarsOf, type Value, widened } from "./numbers.js";
import type { Message, Outlet } from "./outlets.js";

export interface Report {
  /** The id of the instruction that it is about. */
  about: number;
  values: Value[];
  /** Booleans that only `conditions` sees. */
  guards?: number[];
  /** What it can say, from the format of each value. Reports with the same messages and types must have the same `conditions`. */
  messages(formats: string[]): Message[];
  /** For each message: whether to say it, and any values that its format takes after the report's own. With none, it always reports. */
  conditions?(body: Cursor, scalars: Value[][], guards: number[]): { holds: number; extras?: Value[] }[];
}

/** A name from the module must not become part of a format. */
export const plainName = (path: string): string =>
  path
    .replace(/^\./, "")
    .slice(0, 200)
    .replace(/[^\w.[\]]/g, "_");

export class Reporter {
  count = 0;
  private readonly functions = new Map<string, number>();

  constructor(
    readonly editor: Editor,
    private readonly outlet: Outlet,
    private readonly invocation: Invocation,
  ) {}

  add(place: Cursor, report: Report): void {
    const { editor } = this;
    const { about, guards = [] } = report;
    const values = report.values.map((value) => widened(editor, place, value));
    const types = values.map(({ type }) => type);
    const messages = report.messages(types.map((type) => formatOf(editor, type)));
    const key = JSON.stringify([types, guards.length, messages]);
    const target = cached(this.functions, key, () => this.functionFor(types, messages, report));
    const handles = messages.map((message) => editor.uint(this.outlet.open(about, message)));
    addCall(editor, place, target, ...handles, ...values.map(({ id }) => id), ...guards);
    this.count++;
  }

  private functionFor(types: number[], messages: Message[], { conditions, guards = [] }: Report): number {
    const { editor, invocation } = this;
    const handleTypes = messages.map(() => editor.type("OpTypeInt", 32, 0));
    return addFunction(
      editor,
      [...handleTypes, ...types, ...guards.map(() => editor.type("OpTypeBool"))],
      (body, parameters) => {
        const handles = parameters.splice(0, messages.length);
        const scalars = parameters
          .splice(0, types.length)
          .map((id, at) => scalarsOf(editor, body, { id, type: types[at] }));
        const cases = conditions?.(body, scalars, parameters) ?? [];
        for (const [at, message] of messages.entries())
          addIf(editor, body, cases[at]?.holds, () =>
            addIf(editor, body, invocation.isWanted(body), () => {
              const shown = [
                ...scalarsOf(editor, body, invocation.load(body)),
                ...scalars.flat(),
                ...(cases[at]?.extras ?? []),
              ];
              this.outlet.send(
                body,
                handles[at],
                message,
                shown.flatMap((scalar) => argumentsFor(editor, body, scalar)),
              );
            }),
          );
      },
    );
  }
}
