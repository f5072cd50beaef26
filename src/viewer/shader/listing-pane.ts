import { lastAtOrBelow } from "../../core/base/collections.js";
import { go } from "../address.js";
import { type Costs, highest, paint } from "../cost/costs.js";
import { type Child, copyButton, counted, html, setChildren, span } from "../ui/dom.js";
import { VirtualList } from "../ui/virtual-list.js";
import type { Assembly } from "./assembly.js";
import { band } from "./band.js";
import { inlinedAt, type SourceIndex, type SourceLine } from "./source-index.js";

/** A string, an id, an opcode or a number. What lies between them is plain. */
const TOKEN = /("(?:[^"\\]|\\.)*"|%\w+|\bOp\w+|(?<= )-?\d\S*)/s;
const TOKEN_KINDS: Record<string, string> = { '"': "token-string", "%": "id", O: "token-keyword" };
/** The disassembler leaves room for longer ids than most are. */
const SPARE_INDENT = /^ {0,6}/;

function coloured(text: string): Child[] {
  // A row is one line high.
  const pieces = text.replaceAll("\n", "↵").split(TOKEN);
  return pieces.map((piece, at) => (at % 2 === 0 ? piece : span(TOKEN_KINDS[piece[0]] ?? "token-number", piece)));
}

/** The disassembly. An id in it leads to its definition. */
export class ListingPane {
  readonly element: HTMLElement;
  readonly list = new VirtualList("Instructions", {
    fill: (element, position) => this.fill(element, this.assembly.rows[position]),
    mark: (element, position) => this.mark(element, this.assembly.rows[position]),
    pick: (position, clicked) => this.pick(this.assembly.rows[position], clicked),
    hover: (position) => this.onHover(this.index.lineOf.get(this.assembly.rows[position])),
  });
  /** The position of the first row that the selection lights. */
  anchor?: number;
  private readonly legend = span("grow");
  private own = new Set<number>();
  private inlined = new Set<number>();
  private found = new Set<number>();
  private hovered = new Set<number>();
  private selectedId = "";
  private costs?: Costs;
  private most = 0;

  constructor(
    private readonly assembly: Assembly,
    private readonly index: SourceIndex,
    private readonly onHover: (line: SourceLine | undefined) => void,
  ) {
    const copy = copyButton("Copy the listing", () => assembly.texts.join("\n"));
    const title = `The ${counted(assembly.probed, "instruction")} that the probe added are left out`;
    const hidden = assembly.probed > 0 && html("span", { class: "faint", title }, "without the probe's");
    const caption = html(
      "div",
      { class: "caption" },
      counted(assembly.rows.length, "instruction"),
      hidden,
      this.legend,
      copy,
    );
    this.element = html("section", { class: "pane listing" }, caption, this.list.element);
    this.element.style.setProperty("--digits", `${assembly.module.byteLength.toString(16).length + 2}`);
    this.list.reset(assembly.rows.length);
  }

  scrollTo(row: number): void {
    this.list.scrollTo(this.positionOf(row));
  }

  /** Lights up a line's own rows and those that were inlined at it. `row` is the selected one, or -1. */
  select(row: number, line: SourceLine | undefined): void {
    const [own, inlined] = line ? [line.own, inlinedAt(line)] : [[], []];
    const { lines, module } = this.assembly;
    this.own = new Set(own);
    this.inlined = new Set(inlined);
    this.selectedId = module.code.ids[row] ? lines.spell(module.code.ids[row]) : "";
    setChildren(this.legend, [
      own.length > 0 && span("chip own", `${own.length} of this line`),
      inlined.length > 0 && span("chip inlined", `${inlined.length} inlined into it`),
    ]);
    const all = row >= 0 ? [row] : own.concat(inlined).sort((a, b) => a - b);
    // A line's declarations are far from its code, which matters more.
    const work = all.filter((each) => module.code.isExecutable(each));
    const shown = work.length > 0 ? work : all;
    this.anchor = shown.length > 0 ? this.positionOf(shown[0]) : undefined;
    if (shown.length > 0) this.list.reveal(this.positionOf(shown[0]), this.positionOf(shown[shown.length - 1]));
    this.list.select(this.assembly.rows[this.positionOf(row)] === row ? this.positionOf(row) : -1);
  }

  hover(line: SourceLine | undefined): void {
    this.hovered = new Set(line?.own);
    this.list.remark();
  }

  markFound(rows: number[]): void {
    this.found = new Set(rows);
    this.list.remark();
  }

  showCosts(costs: Costs | undefined): void {
    this.costs = costs;
    this.most = costs ? highest(this.assembly.rows.map((row) => costs.measure.of([row])?.value ?? 0)) : 0;
    this.list.refill();
  }

  private positionOf(row: number): number {
    return lastAtOrBelow(this.assembly.rows, row);
  }

  private fill(element: HTMLElement, row: number): void {
    const { assembly, costs } = this;
    const { code } = assembly.module;
    const note = assembly.note(row);
    const amount = costs?.measure.of([row]);
    element.append(
      span(
        "gutter",
        span("number", `0x${code.offsetOf(row).toString(16)}`),
        costs && span("share", costs.brief(amount)),
      ),
      span("text", ...coloured(assembly.lines.text(row).replace(SPARE_INDENT, ""))),
      note && html("span", { class: "token-comment note", title: note }, ` ; ${note}`),
    );
    element.classList.toggle("function", code.bodyAt(row)?.start === row);
    element.classList.toggle("block", code.opName(row) === "OpLabel");
    if (costs) paint(element, amount?.value, this.most);
    else band(element, this.index.lineOf.get(row));
  }

  private mark(element: HTMLElement, row: number): void {
    element.classList.toggle("own", this.own.has(row));
    element.classList.toggle("inlined", this.inlined.has(row));
    element.classList.toggle("hovered", this.hovered.has(row));
    element.classList.toggle("found", this.found.has(row));
    for (const id of element.querySelectorAll(".id")) id.classList.toggle("same", id.textContent === this.selectedId);
  }

  private pick(row: number, clicked?: Element): void {
    const { assembly } = this;
    const id = clicked?.matches(".id") ? assembly.lines.idOf(clicked.textContent ?? "") : undefined;
    const defined = assembly.module.code.rowOf(id ?? 0);
    // The use comes first, so that Back returns to it.
    go({ at: assembly.placeOf(row) }, !clicked);
    if (defined >= 0) go({ at: assembly.placeOf(defined) });
  }
}
