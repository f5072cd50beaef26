import { groupBy } from "../../core/base/collections.js";
import type { SpirvModule } from "../../model/module.js";
import { link } from "../address.js";
import type { Tally } from "../runs/results.js";
import { isNonFinite, type ShaderRun } from "../runs/shader-run.js";
import { section, textSection } from "../ui/details.js";
import { type Child, counted, span } from "../ui/dom.js";
import { placeOfLine, type SourceIndex, type SourceLine } from "./source-index.js";

const FLAGS: Record<string, string> = { NaN: "NaN", infinity: "Inf" };

/** What a shader's run says of each line. */
export class LineRuns {
  readonly executions = new Map<SourceLine, number>();
  private readonly tallies: Map<SourceLine, Tally[]>;

  constructor(
    private readonly run: ShaderRun,
    private readonly module: SpirvModule,
    private readonly index: SourceIndex,
  ) {
    for (const row of run.lines ?? []) {
      const line = index.lineAt(row);
      if (line) this.executions.set(line, row.executions);
    }
    this.tallies = groupBy(run.tallies, (tally) => this.lineOf(tally) ?? null);
  }

  get hasFlags(): boolean {
    return this.tallies.size > 0;
  }

  /** "NaN" or "Inf" where one began, and "=" where a variable was printed. */
  flagOf(line: SourceLine): string {
    const subjects = this.tallies.get(line)?.map(({ subject }) => subject) ?? [];
    return FLAGS[Object.keys(FLAGS).find((each) => subjects.includes(each)) ?? ""] ?? (subjects.length > 0 ? "=" : "");
  }

  overview(): Child[] {
    const { run, executions } = this;
    const unrun = this.index.pages.flatMap(({ lines }) => lines.filter((line) => executions.get(line) === 0));
    return [
      section("Where NaNs and infinities began", run.tallies.filter(isNonFinite), (tally) => this.tallyItem(tally)),
      section(
        "Printed",
        run.tallies.filter((tally) => !isNonFinite(tally)),
        (tally) => this.tallyItem(tally),
      ),
      textSection("Executions", [
        run.lines && `${executions.size - unrun.length} of ${counted(executions.size, "line")} ran`,
        unrun.length > 0 &&
          unrun.length === executions.size &&
          "The buffer is all zeros: check that the probed shader ran, with the buffer at its binding.",
      ]),
      section("Never ran", unrun, (line) => [link(placeOfLine(line), { at: placeOfLine(line) })]),
    ];
  }

  /** With `id`, only the reports of that instruction. */
  describe(line: SourceLine | undefined, id?: number | null): Child[] {
    const count = line && this.executions.get(line);
    const tallies = this.run.tallies.filter((tally) =>
      id === undefined ? this.lineOf(tally) === line : tally.id === id,
    );
    return [
      section("Reports", tallies, (tally) => this.tallyItem(tally)),
      textSection("Executions", [
        count !== undefined && (count === 0 ? "The line never ran" : `The line ran ${counted(count, "time")}`),
      ]),
    ];
  }

  private lineOf({ id }: Tally): SourceLine | undefined {
    return this.index.lineOf.get(this.module.code.rowOf(id));
  }

  private tallyItem(tally: Tally): Child[] {
    const { id, subject, count, first } = tally;
    const line = this.lineOf(tally);
    const times = `${this.run.hasOverflowed ? "at least " : ""}${counted(count, "time")}`;
    return [
      link(`${subject} at ${line ? placeOfLine(line) : `%${id}`}`, { at: `${id}` }),
      `, ${times}. `,
      span("faint", `First in invocation ${first}`),
    ];
  }
}
