import { addTo } from "../../base/collections.js";
import { clip } from "../../base/errors.js";
import type { Segment, SegmentPort } from "../../model/segments.js";
import { splitLines } from "../../sources/source-lines.js";
import { tensorText } from "../../text/describe.js";
import { link } from "../address.js";
import type { Measure } from "../cost/measure.js";
import type { Part } from "../files/open-model.js";
import { pathThrough } from "../graph/geometry.js";
import { Highlighter } from "../shader/highlight.js";
import { heading, section } from "../ui/details.js";
import { byId, type Child, html, setChildren, span, svg } from "../ui/dom.js";
import type { Handover, SegmentFlow } from "./segment-flow.js";

const CARD = { width: 176, height: 36 };
const GAP = 104;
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
  const element = address ? link("", address) : html("button", { type: "button", popovertarget: popover.id });
  if (!address) element.addEventListener("click", () => setChildren(popover, describe(name, segment)));
  if (flow.isHere(position)) element.ariaCurrent = "true";
  setChildren(element, [
    html("b", {}, name),
    span("faint", [time?.text(time.whole), ...note].filter(Boolean).join(" · ")),
  ]);
  element.title = clip(`${name}\n${element.lastChild?.textContent}`, 400);
  element.className = "segment";
  element.style.left = `${position * (CARD.width + GAP)}px`;
  return element;
}

/** The segments side by side, in run order, with a line for each tensor that one hands to another. */
export function showSegments(flow: SegmentFlow, timeOf: TimeOf): void {
  const strip = byId("segments");
  const count = Math.min(flow.segments.length, MOST_SEGMENTS);
  strip.hidden = count < 2;
  if (count < 2) return;
  const pairs = new Map<string, Handover[]>();
  for (const each of flow.handovers.filter(({ to }) => to < count)) addTo(pairs, `${each.from} ${each.to}`, each);

  let skips = 0;
  const lines = Array.from(pairs.values(), (handovers) => {
    const [{ from, to }] = handovers;
    const [left, right] = [from * (CARD.width + GAP) + CARD.width, to * (CARD.width + GAP)];
    const texts = handovers.map(({ output }) => tensorText(output));
    const middle = CARD.height / 2;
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
      svg("path", { class: "arrow", d: `M${right} ${y}l-6-3.5v7z` }),
      !lane &&
        svg("text", { x: left + GAP / 2, y: y - 9 }, texts.length > 1 ? `${texts.length} tensors` : clip(texts[0], 19)),
    );
  });
  const size = { width: count * (CARD.width + GAP) - GAP, height: CARD.height + LANE * Math.min(skips, MOST_LANES) };
  const popover = html("aside", { id: "segment-details", class: "details", popover: "", "aria-label": "Segment" });
  const cards = Array.from({ length: count }, (_, position) => card(flow, position, popover, timeOf));
  const hadFocus = strip.contains(document.activeElement);
  setChildren(strip, [
    span("faint", flow.segments[0].step === null ? "Modules" : "Runs as"),
    html("div", {}, svg("svg", size, ...lines), ...cards),
    flow.segments.length > count && span("faint", `and ${flow.segments.length - count} more`),
    popover,
  ]);
  const current = cards.find(({ ariaCurrent }) => ariaCurrent);
  current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (hadFocus) current?.focus();
}
