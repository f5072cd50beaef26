import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { svg } from "../ui/dom.js";
import { centreOf, clamp, type Point, type Rectangle, type Size } from "./geometry.js";

/** The text of a box is 11 to 13 pixels high. Below this scale, some of it is under 10. */
const READABLE = 0.92;
const FULL_SIZE = 1;
/** The empty margin that panning may show. */
const EDGE = 24;
const KEY_STEP = 80;
const KEY_MOVES: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** The part of the picture that is in view, which a pointer, a wheel or the keys move. */
export class Viewport {
  readonly drawing = svg("g", { class: "drawing" });
  readonly element = svg(
    "svg",
    {
      class: "frame",
      tabindex: 0,
      role: "application",
      "aria-label": "Data flow. Arrow keys pan, plus and minus zoom, 0 fits, and Enter folds.",
    },
    this.drawing,
  );
  size: Size = { width: 1, height: 1 };
  private transform = zoomIdentity;
  private readonly frame = select(this.element);
  private readonly behaviour = zoom<SVGSVGElement, unknown>()
    .scaleExtent([0.02, 3])
    .clickDistance(4)
    // A pinch comes as a wheel with Ctrl. A plain wheel pans.
    .filter((event) => (event.type === "wheel" ? event.ctrlKey || event.metaKey : !event.button))
    .wheelDelta(({ deltaY }: WheelEvent) => clamp(-deltaY * 0.02, -0.4, 0.4));

  constructor(onMove: (visible: Rectangle) => void) {
    const { element, behaviour, frame } = this;
    behaviour.on("zoom", ({ transform }: D3ZoomEvent<SVGSVGElement, unknown>) => {
      this.transform = transform;
      this.drawing.setAttribute("transform", `${transform}`);
      onMove(this.visible);
    });
    frame.call(behaviour).on("dblclick.zoom", null);
    element.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        if (!event.ctrlKey && !event.metaKey) this.panBy(-event.deltaX, -event.deltaY);
      },
      { passive: false },
    );
    element.addEventListener("keydown", (event) => this.onKey(event));
    new ResizeObserver(() => onMove(this.visible)).observe(element);
  }

  get visible(): Rectangle {
    const { x, y, k } = this.transform;
    const { width, height } = this.element.getBoundingClientRect();
    return { x: -x / k, y: -y / k, width: width / k, height: height / k };
  }

  zoomBy(factor: number): void {
    this.behaviour.scaleBy(this.frame, factor);
  }

  centreOn({ x, y }: Point): void {
    this.behaviour.translateTo(this.frame, x, y);
  }

  /** Follows something that a new layout has moved, so that it stays where it was on screen. */
  follow(from: Point, to: Point): void {
    this.behaviour.translateBy(this.frame, from.x - to.x, from.y - to.y);
  }

  lookLike({ transform }: Viewport): void {
    this.behaviour.transform(this.frame, transform);
  }

  fit(): void {
    this.show(this.wholeScale, { x: 0, y: 0 });
  }

  /** Shows the whole picture if it can be read, and otherwise the part around a box. */
  open(box: Rectangle): void {
    const { wholeScale } = this;
    this.show(wholeScale < READABLE ? FULL_SIZE : wholeScale, centreOf(box));
  }

  /** Brings a box into view, at a size that can be read. Unless the picture is new, one that is there stays put. */
  reveal(box: Rectangle, isNew: boolean): void {
    const { k } = this.transform;
    const { x, y, width, height } = this.visible;
    const isIn = box.x >= x && box.y >= y && box.x + box.width <= x + width && box.y + box.height <= y + height;
    if (isIn && !isNew && k >= READABLE) return;
    // Of a box that is larger than the view, the title matters.
    const part = { ...box, width: Math.min(box.width, 0.9 * width), height: Math.min(box.height, 0.9 * height) };
    this.show(k < READABLE ? FULL_SIZE : k, centreOf(part));
  }

  private get wholeScale(): number {
    const { width, height } = this.element.getBoundingClientRect();
    return clamp(Math.min(width / this.size.width, height / this.size.height), 0.001, 1.1);
  }

  /** Centres a point, as nearly as leaves no more of the view empty than must be. */
  private show(k: number, point: Point): void {
    const { width, height } = this.element.getBoundingClientRect();
    const shift = (room: number, length: number, at: number): number =>
      k * length < room ? (room - k * length) / 2 : clamp(room / 2 - k * at, room - k * length, 0);
    const [x, y] = [shift(width, this.size.width, point.x), shift(height, this.size.height, point.y)];
    this.behaviour.transform(this.frame, zoomIdentity.translate(x, y).scale(k));
  }

  /** It stops at the picture's edge. */
  private panBy(x: number, y: number): void {
    const { visible, size } = this;
    const { k } = this.transform;
    const step = (wanted: number, start: number, room: number, length: number): number => {
      const [least, most] = [Math.min(length - room, 0) - EDGE, Math.max(length - room, 0) + EDGE];
      return start - clamp(start - wanted / k, Math.min(least, start), Math.max(most, start));
    };
    this.behaviour.translateBy(
      this.frame,
      step(x, visible.x, visible.width, size.width),
      step(y, visible.y, visible.height, size.height),
    );
  }

  private onKey(event: KeyboardEvent): void {
    const move = KEY_MOVES[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (move) this.panBy(move[0] * KEY_STEP, move[1] * KEY_STEP);
    else if (event.key === "0") this.fit();
    else if ("+=-".includes(event.key)) this.zoomBy(event.key === "-" ? 0.8 : 1.25);
    else return;
    event.preventDefault();
  }
}
