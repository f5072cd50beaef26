import { groupBy } from "../../core/base/collections.js";
import { clip } from "../../core/base/errors.js";
import type { Location } from "../../core/lookup/location.js";
import type { Piece, VariableInScope } from "../../core/shader/variable.js";
import { copiesOf } from "../../jobs/probe/shader/copies.js";
import { accessText, functionText, placeText } from "../../jobs/text/describe.js";
import type { Place } from "../../jobs/text/python-frames.js";
import { accessAt, currentVariables } from "../../model/accesses.js";
import { link } from "../address.js";
import { type Costs, describeCosts } from "../cost/costs.js";
import { fact, heading, section, textSection } from "../ui/details.js";
import { type Child, counted, html, span } from "../ui/dom.js";
import type { Assembly } from "./assembly.js";
import type { LineRuns } from "./line-runs.js";
import { callerVariables } from "./line-variables.js";
import { inlinedAt, placeOfLine, type SourceIndex, type SourceLine, type SourcePage } from "./source-index.js";

const MOST_COPIES = 16;
const VERBS = { read: "reads", write: "writes", update: "updates", pointer: "points to", declaration: "declares" };

/** What the details panel says of a shader, an instruction or a line. */
export class ShaderDetails {
  costs: Costs[] = [];
  runs?: LineRuns;

  constructor(
    private readonly assembly: Assembly,
    private readonly index: SourceIndex,
  ) {}

  overview(): Child[] {
    const { module, instructions } = this.assembly;
    const { code } = module;
    const resources = code.ids
      .slice(0, code.bodies[0]?.start)
      .filter(
        (id, row) =>
          id > 0 &&
          !this.assembly.whyUnlisted(row) &&
          instructions.decorationsOf(id).some(({ name }) => name === "Binding"),
      );
    return [
      ...heading(
        module.units[0]?.file ?? module.name ?? "Shader",
        "Pick a line or an instruction to light up the other side. An id leads to its definition and uses.",
      ),
      ...(this.runs?.overview() ?? []),
      section(
        "Functions",
        code.bodies.filter(({ start }) => !this.assembly.whyUnlisted(start)),
        ({ start }) => [link(this.assembly.note(start) || this.spell(start), this.at(start))],
      ),
      section("Resources", [...resources], (id) => {
        const access = accessAt(module, code.offsetOf(code.rowOf(id)));
        return [link(access ? accessText(access) : this.spell(code.rowOf(id)), this.at(code.rowOf(id)))];
      }),
    ];
  }

  instruction(row: number): Child[] {
    const { assembly } = this;
    const { module, instructions } = assembly;
    const { code } = module;
    const location = module.lookupRow(row) as Location;
    const { id, op, offset } = location;
    const page = this.index.lineOf.get(row)?.page;
    const access = instructions.byRow(row)?.access;
    const operands =
      instructions.byRow(row)?.operands.flatMap((each) => (each.kind === "id" ? code.rowOf(each.value) : [])) ?? [];
    const unlisted = assembly.whyUnlisted(row);
    return [
      ...heading(
        id ? `${this.spell(row)} ${op}` : op,
        `${id ? `id ${id}, ` : ""}byte 0x${offset.toString(16)}${unlisted ? `. ${unlisted}` : ""}`,
      ),
      html("pre", {}, assembly.lines.text(row).trim()),
      ...(this.runs?.describe(this.index.lineOf.get(row), id) ?? []),
      ...describeCosts(this.costs, [row], (other) => this.rowItem(other, page)),
      section("Source", location.line === null && location.function === null ? [] : [location], (frame) =>
        this.frameItem(frame),
      ),
      section("Inlined into", location.callers, (frame) => this.frameItem(frame)),
      textSection("Touches", [access && `${VERBS[access.kind]} ${accessText(access)}`]),
      section(
        "Operands",
        [...new Set(operands)].filter((each) => each >= 0),
        (other) => this.rowItem(other, page),
      ),
      section("Used by", assembly.usesOf(row), (other) => this.rowItem(other, page)),
      this.variables("Variables", code.bodyAt(row) ? currentVariables(module, location) : []),
    ];
  }

  line(line: SourceLine): Child[] {
    const { module, instructions } = this.assembly;
    const { own, page } = line;
    const inlined = inlinedAt(line);
    const work = own.filter((row) => module.code.isExecutable(row));
    const accesses = new Map(
      work.flatMap((row): [string, number][] => {
        const access = instructions.byRow(row)?.access;
        return access && access.kind !== "pointer" ? [[`${VERBS[access.kind]} ${accessText(access)}`, row]] : [];
      }),
    );
    const summary = `${counted(own.length, "instruction")} of its own${inlined.length > 0 ? `, and ${inlined.length} inlined into it` : ""}`;
    const callees = new Map(
      line.calls.toReversed().map(([row]) => [functionText(module.lookupRow(row, false)?.function ?? null), row]),
    );
    return [
      ...heading(placeOfLine(line), summary),
      !!line.text?.trim() && html("pre", {}, line.text.trim()),
      ...(this.runs?.describe(line) ?? []),
      ...describeCosts(this.costs, own, (other) => this.rowItem(other, page)),
      section("Cost of what is inlined", inlined.length > 0 ? this.costs : [], ({ measure }) =>
        fact(measure.noun, measure.text(measure.of(inlined)) || "none"),
      ),
      section("Inlined here", [...callees].reverse(), ([name, row]) => [link(name, this.at(row))]),
      section("Touches", [...accesses], ([text, row]) => [link(text, this.at(row))]),
      ...this.lineVariables(line, work, inlined),
    ];
  }

  /** In each copy of the line: at its first instruction or, if all of its code was inlined, where that begins. */
  private lineVariables(line: SourceLine, work: number[], inlined: number[]): Child[] {
    const { module } = this.assembly;
    const locate = (row: number): Location => module.lookupRow(row) as Location;
    const isOwn = work.length > 0 || inlined.length === 0;
    const depthOf = (row: number): number =>
      isOwn ? -1 : locate(row).callers.findIndex((caller) => this.index.lineAt(caller) === line);
    const sitesOf = (row: number): string =>
      locate(row)
        .callers.slice(depthOf(row) + 1)
        .map(placeText)
        .join(", ");
    const copies =
      work.length > 0 ? copiesOf(module, work) : isOwn ? [line.own] : [...groupBy(inlined, sitesOf).values()];
    const firsts = copies.map(([row]) => row).filter((row) => row !== undefined && module.code.bodyAt(row));
    return firsts.slice(0, MOST_COPIES).flatMap((row, at) => {
      const copy =
        firsts.length > 1
          ? ` in copy ${at + 1} of ${firsts.length}${sitesOf(row) && `, inlined at ${sitesOf(row)}`}`
          : "";
      const here = currentVariables(module, locate(row));
      if (depthOf(row) < 0) return [this.variables(`Variables${copy}`, here)];
      const callers = callerVariables(module, row, depthOf(row));
      return [
        this.variables(`Variables${copy}`, callers),
        this.variables(
          `Variables of ${functionText(locate(row).function)}${copy}`,
          here.filter(({ kind }) => kind !== "global" || callers.length === 0),
        ),
      ];
    });
  }

  private variables(title: string, variables: VariableInScope[]): Child {
    return section(title, variables, ({ name, type, current }) => [
      span("faint", type && `${type} `),
      name || "(anonymous)",
      current.length === 0 && span("faint", " unknown here"),
      ...current.map((piece) =>
        piece.path === name
          ? span("", " ", ...this.value(piece))
          : html("div", { class: "piece" }, `${piece.path.slice(name.length)} `, ...this.value(piece)),
      ),
    ]);
  }

  private value({ id }: Piece): Child[] {
    const instruction = this.assembly.instructions.byId(id);
    if (!instruction) return [`= %${id}`];
    const { row, op, value, type } = instruction;
    const isMemory = type?.op === "OpTypePointer";
    const text = value === null ? this.spell(row) : (this.assembly.lines.text(row).split(" ").at(-1) ?? "");
    return [
      isMemory ? "in " : "= ",
      link(typeof value === "boolean" ? `${value}` : text, this.at(row)),
      !isMemory && value === null && span("faint", ` ${op}`),
    ];
  }

  private frameItem(frame: Place): Child[] {
    const line = this.index.lineAt(frame);
    const place = frame.line === null ? "no line" : placeText(frame);
    return [
      frame.function && `${functionText(frame.function)} `,
      line ? link(place, { at: placeOfLine(line) }) : span("faint", place),
    ];
  }

  /** Its file is named unless that is `here`. */
  private rowItem(row: number, here: SourcePage | undefined): Child[] {
    const line = this.index.lineOf.get(row);
    return [
      link(clip(this.assembly.lines.text(row).trim(), 72), this.at(row)),
      line &&
        span(
          "faint",
          line.page === here || this.index.pages.length === 1 ? ` line\u00a0${line.number}` : ` ${placeOfLine(line)}`,
        ),
    ];
  }

  private spell(row: number): string {
    return this.assembly.lines.spell(this.assembly.module.code.ids[row]);
  }

  private at(row: number): { at: string } {
    return { at: this.assembly.placeOf(row) };
  }
}
