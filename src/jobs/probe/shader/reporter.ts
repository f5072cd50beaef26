// Reports through debug printf.
import { cached } from "../../../core/base/collections.js";
import type { Cursor } from "../../edit/cursor.js";
import type { Editor } from "../../edit/editor.js";
import { addCall, addFunction, addIf } from "./functions.js";
import type { Invocation } from "./invocation.js";
import { reportFormat } from "./marks.js";
import { argumentsFor, formatOf, scalarsOf, type Value, widened } from "./numbers.js";

export interface Report {
  /** The id of the instruction that it is about. */
  about: number;
  values: Value[];
  /** Makes the text from the format of each value. Reports with the same text and types must have the same `condition`. */
  text(formats: string[]): string;
  /** Gives a boolean from the scalars of each value. With none, it always reports. */
  condition?(body: Cursor, scalars: Value[][]): number;
}

export class Reporter {
  count = 0;
  private readonly functions = new Map<string, number>();

  constructor(
    readonly editor: Editor,
    private readonly tag: string,
    private readonly invocation: Invocation,
  ) {}

  add(place: Cursor, report: Report): void {
    const { editor } = this;
    const values = report.values.map((value) => widened(editor, place, value));
    const types = values.map(({ type }) => type);
    const format = reportFormat(this.tag, report.text(types.map((type) => formatOf(editor, type))));
    const target = cached(this.functions, `${types} ${format}`, () => this.functionFor(types, format, report));
    addCall(editor, place, target, editor.uint(report.about), ...values.map(({ id }) => id));
    this.count++;
  }

  private functionFor(types: number[], format: string, { condition }: Report): number {
    const { editor, invocation } = this;
    const uint = editor.type("OpTypeInt", 32, 0);
    return addFunction(editor, [uint, ...types], (body, [about, ...parameters]) => {
      const scalars = parameters.map((id, at) => scalarsOf(editor, body, { id, type: types[at] }));
      addIf(editor, body, condition?.(body, scalars), () =>
        addIf(editor, body, invocation.isWanted(body), () => {
          const values = [...scalarsOf(editor, body, invocation.load(body)), ...scalars.flat()].flatMap((scalar) =>
            argumentsFor(editor, body, scalar),
          );
          const set = editor.importSet("NonSemantic.DebugPrintf");
          body.add(
            "OpExtInst",
            editor.type("OpTypeVoid"),
            set,
            "DebugPrintf",
            editor.add("OpString", format),
            about,
            ...values,
          );
        }),
      );
    });
  }
}
