import { svg } from "../ui/dom.js";
import type { Point, Rectangle } from "./geometry.js";
import type { Layout } from "./layout.js";

const LONGEST_SIDE = 130;
const SHORTEST_SIDE = 40;

/** The whole picture in small, with the part that is in view. It is shown only while that is not all of it. */
export class Minimap {
  private readonly marks = svg("g");
  private readonly window = svg("rect", { class: "window" });
  readonly element = svg("svg", { class: "minimap", role: "img", "aria-label": "Minimap" }, this.marks, this.window);
  private layout?: Layout;

  constructor(onPoint: (point: Point) => void) {
    const { element } = this;
    const point = ({ clientX, clientY }: PointerEvent): void =>
      onPoint(new DOMPoint(clientX, clientY).matrixTransform(element.getScreenCTM()?.inverse()));
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      point(event);
    });
    element.addEventListener("pointermove", (event) => element.hasPointerCapture(event.pointerId) && point(event));
  }

  /** Gives a mark for each box, which is coloured as the box is. */
  draw(layout: Layout): SVGElement[] {
    const { width, height, boxes } = layout;
    const scale = LONGEST_SIDE / Math.max(width, height);
    const marks = boxes.map(({ x, y, width, height, inside }) =>
      svg("rect", { x, y, width, height, class: inside ? "open" : "mark" }),
    );
    this.layout = layout;
    this.element.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.element.setAttribute("width", `${Math.max(width * scale, SHORTEST_SIDE)}`);
    this.element.setAttribute("height", `${Math.max(height * scale, SHORTEST_SIDE)}`);
    this.marks.replaceChildren(...marks);
    return marks;
  }

  showWindow(visible: Rectangle): void {
    const { x, y, width, height } = visible;
    const { width: right = 0, height: bottom = 0 } = this.layout ?? {};
    for (const [name, value] of Object.entries(visible)) this.window.setAttribute(name, `${value}`);
    this.element.classList.toggle("idle", x <= 0 && y <= 0 && x + width >= right && y + height >= bottom);
  }
}
