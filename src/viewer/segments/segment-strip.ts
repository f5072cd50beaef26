import { addTo, distinct } from "../../core/base/collections.js";
import { clip } from "../../core/base/errors.js";
import type { Step } from "../../core/containers/found.js";
import { splitLines } from "../../core/sources/source-lines.js";
import { tensorText } from "../../jobs/text/describe.js";
import type { Segment, SegmentPort } from "../../model/segments.js";
import { link } from "../address.js";
import type { Measure } from "../cost/measure.js";
import type { Part } from "../files/open-model.js";
import { pathThrough } from "../graph/geometry.js";
import { Highlighter } from "../shader/highlight.js";
import { heading, section } from "../ui/details.js";
import { byId, type Child, counted, html, setChildren, span, svg } from "../ui/dom.js";
import type { Handover, SegmentFlow } from "./segment-flow.js";

const CARD = { width: 176, height: 36 };
const GAP = 104;
const NARROW_GAP = 28;
const LANE = 5;
const MOST_LANES = 4;
const MOST_SEGMENTS = 200;

type TimeOf = (part: Part) => Measure | undefined;

const portText = (port: SegmentPort): Child[] => [
  port.name && `${port.name} `,
  span("faint", `${tensorText(port)}, binding ${port.binding}`),
];

/** A segment with no SPIR-V has no view, so it is described where it is. */
function describe(name: string, { text, language, workgroups, inputs, outputs }: Segment): Child[] {
  const lines = text ? splitLines(text) : [];
  const highlighter = new Highlighter(lines, language ?? "");
  return [
    ...heading(
      name,
      text ? `${language} source` : "The application supplies its code",
      workgroups && `${workgroups.join(" × ")} workgroups`,
    ),
    section("Inputs", inputs, portText),
    section("Outputs", outputs, portText),
    !!text && html("pre", {}, ...lines.map((_, at) => html("div", {}, ...highlighter.line(at), "\n"))),
  ];
}

function card(flow: SegmentFlow, position: number, popover: HTMLElement, timeOf: TimeOf): HTMLElement {
  const segment = flow.segments[position];
  const { kind, language, method, delegate, inputs, outputs } = segment;
  const [name, address] = [flow.nameOf(position), flow.addressOf(position)];
  const ends = [inputs, outputs].map((ports) => ports.flatMap((port) => port.name ?? []).join(", "));
  const note =
    method === null
      ? [kind === "graph" ? kind : (language ?? kind), ends[0] && `takes ${ends[0]}`, ends[1] && `gives ${ends[1]}`]
      : [method, `delegate ${delegate}`];
  const part = flow.partOf(position);
  const time = part && timeOf(part);
  const element = address
    ? link("", flow.isHere(position) ? {} : address)
    : html("button", { type: "button", popovertarget: popover.id });
  if (!address) element.addEventListener("click", () => setChildren(popover, describe(name, segment)));
  if (flow.isHere(position)) element.ariaCurrent = "true";
  setChildren(element, [
    html("b", {}, name),
    span("faint", [time?.text(time.whole), ...note].filter(Boolean).join(" · ")),
  ]);
  element.title = clip(`${name}\n${element.lastChild?.textContent}`, 400);
  element.className = "segment";
  return element;
}

function stepsCard(steps: Step[], popover: HTMLElement): HTMLElement {
  const name = steps[0].kind === "kernel" ? `CPU: ${counted(steps.length, "operator")}` : "Another back end";
  const nameOf = ({ op, backend }: Step): string => op ?? backend ?? "?";
  // Every delegate has these around it, so they say least.
  const isEdge = (step: Step): number => Number(nameOf(step).includes("quantize_per_"));
  const short = distinct(
    steps.toSorted((a, b) => isEdge(a) - isEdge(b)).map((step) => nameOf(step).replace(/^.*::|\.\w+$/g, "")),
  ).join(", ");
  const element = html(
    "button",
    { type: "button", popovertarget: popover.id, class: "steps", title: clip(short, 400) },
    html("b", {}, name),
    span("faint", short),
  );
  element.addEventListener("click", () =>
    setChildren(popover, [
      ...heading(name, steps[0].method),
      section("In run order", steps, (step) => [
        nameOf(step),
        step.weightBytes > 0 && span("faint", ` ${counted(step.weightBytes, "byte")} of weights`),
      ]),
    ]),
  );
  return element;
}

const arrowAt = (x: number, y: number): SVGElement => svg("path", { class: "arrow", d: `M${x} ${y}l-6-3.5v7z` });

/** The segments and CPU operators side by side, in run order, with a line for each tensor that one hands to another. */
export function showSegments(flow: SegmentFlow, timeOf: TimeOf): void {
  const strip = byId("segments");
  const slots = flow.slots.slice(0, MOST_SEGMENTS);
  const count = slots.length;
  strip.hidden = count < 2;
  if (count < 2) return;
  const pairs = new Map<string, Handover[]>();
  const slotOf = (position: number): number =>
    slots.findIndex((slot) => "position" in slot && slot.position === position);
  for (const each of flow.handovers)
    if (slotOf(each.to) >= 0) addTo(pairs, `${slotOf(each.from)} ${slotOf(each.to)}`, each);
  const lefts = [0];
  for (let at = 1; at < count; at++)
    lefts.push(lefts[at - 1] + CARD.width + (pairs.has(`${at - 1} ${at}`) ? GAP : NARROW_GAP));
  const middle = CARD.height / 2;
  // A program's steps follow one another, though it is not known which tensors they hand on.
  const follows = slots.map(
    (slot, at) =>
      slot.method !== null &&
      slot.method === slots[at - 1]?.method &&
      !pairs.has(`${at - 1} ${at}`) &&
      svg(
        "g",
        { class: "edge" },
        svg("path", { d: `M${lefts[at] - NARROW_GAP} ${middle}H${lefts[at]}` }),
        arrowAt(lefts[at], middle),
      ),
  );

  let skips = 0;
  const lines = Array.from(pairs.values(), (handovers) => {
    const [{ from, to }] = handovers;
    const [left, right] = [lefts[slotOf(from)] + CARD.width, lefts[slotOf(to)]];
    const texts = handovers.map(({ output }) => tensorText(output));
    const lane = to === from + 1 ? 0 : CARD.height + 3 + LANE * (skips++ % MOST_LANES);
    const y = lane ? middle + 9 : middle;
    const way = lane
      ? [
          { x: left + 12, y },
          { x: left + 12, y: lane },
          { x: right - 16, y: lane },
          { x: right - 16, y },
        ]
      : [];
    return svg(
      "g",
      { class: "edge" },
      svg("title", {}, `${flow.nameOf(from)} → ${flow.nameOf(to)}: ${texts.join(", ")}`),
      svg("path", { d: pathThrough([{ x: left, y }, ...way, { x: right, y }]) }),
      arrowAt(right, y),
      !lane &&
        svg("text", { x: left + GAP / 2, y: y - 9 }, texts.length > 1 ? `${texts.length} tensors` : clip(texts[0], 19)),
    );
  });
  const size = { width: lefts[count - 1] + CARD.width, height: CARD.height + LANE * Math.min(skips, MOST_LANES) };
  const popover = html("aside", { id: "segment-details", class: "details", popover: "", "aria-label": "Segment" });
  const cards = slots.map((slot) =>
    "steps" in slot ? stepsCard(slot.steps, popover) : card(flow, slot.position, popover, timeOf),
  );
  for (const [at, each] of cards.entries()) each.style.left = `${lefts[at]}px`;
  const hadFocus = strip.contains(document.activeElement);
  setChildren(strip, [
    span("faint", flow.segments[0]?.step === null ? "Modules" : "Runs as"),
    html("div", {}, svg("svg", size, ...lines, ...follows), ...cards),
    flow.slots.length > count && span("faint", `and ${flow.slots.length - count} more`),
    popover,
  ]);
  const current = cards.find(({ ariaCurrent }) => ariaCurrent);
  current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (hadFocus) current?.focus();
}
