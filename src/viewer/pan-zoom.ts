import type { Point, Rectangle } from "./layout.js";

const KEY_STEP = 80;
const DRAG_THRESHOLD = 4;

/** Moves and scales a drawing inside its frame: drag, wheel or arrows to pan; pinch, Ctrl+wheel or +/- to zoom. */
export class PanZoom {
  private x = 0;
  private y = 0;
  private scale = 1;
  private grip: Point = { x: 0, y: 0 };

  constructor(
    private readonly frame: SVGSVGElement,
    private readonly drawing: SVGGElement,
    private readonly size: { width: number; height: number },
  ) {
    frame.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    frame.addEventListener("keydown", (event) => this.onKey(event));
    frame.addEventListener("pointermove", (event) => this.onDrag(event));
    frame.addEventListener("pointerdown", ({ clientX, clientY }) => {
      this.grip = { x: clientX, y: clientY };
    });
  }

  zoom(factor: number, about: Point = { x: this.frame.clientWidth / 2, y: this.frame.clientHeight / 2 }): void {
    const scale = Math.min(Math.max(this.scale * factor, Math.min(this.fittingScale, 0.2)), 3);
    const ratio = scale / this.scale;
    this.place(about.x - (about.x - this.x) * ratio, about.y - (about.y - this.y) * ratio, scale);
  }

  fit(): void {
    const scale = this.fittingScale;
    this.place(
      (this.frame.clientWidth - this.size.width * scale) / 2,
      (this.frame.clientHeight - this.size.height * scale) / 2,
      scale,
    );
  }

  /** Brings a part into view at a readable size, if it is not there already. `height` is where: 0 is the top. */
  show(part: Rectangle, height = 0.4, always = false): void {
    const { clientWidth, clientHeight } = this.frame;
    const [left, top] = [this.x + part.x * this.scale, this.y + part.y * this.scale];
    const inView =
      left >= 0 &&
      top >= 40 &&
      left + part.width * this.scale <= clientWidth &&
      top + part.height * this.scale <= clientHeight - 40;
    if (inView && this.scale >= 0.6 && !always) return;
    const scale = this.scale < 0.6 ? 1 : this.scale;
    this.place(clientWidth / 2 - (part.x + part.width / 2) * scale, clientHeight * height - part.y * scale, scale);
  }

  private get fittingScale(): number {
    return Math.min(this.frame.clientWidth / this.size.width, this.frame.clientHeight / this.size.height, 1);
  }

  private place(x: number, y: number, scale = this.scale): void {
    [this.x, this.y, this.scale] = [x, y, scale];
    this.drawing.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  }

  private onDrag(event: PointerEvent): void {
    const [dx, dy] = [event.clientX - this.grip.x, event.clientY - this.grip.y];
    // Capturing at once would take clicks away from the nodes.
    if (event.buttons !== 1 || (!this.frame.hasPointerCapture(event.pointerId) && Math.hypot(dx, dy) < DRAG_THRESHOLD))
      return;
    this.frame.setPointerCapture(event.pointerId);
    this.grip = { x: event.clientX, y: event.clientY };
    this.place(this.x + dx, this.y + dy);
  }

  private onWheel(event: WheelEvent): void {
    event.preventDefault();
    const unit = event.deltaMode === 0 ? 1 : 30;
    const { left, top } = this.frame.getBoundingClientRect();
    if (event.ctrlKey || event.metaKey)
      this.zoom(Math.exp(-event.deltaY * unit * 0.003), { x: event.clientX - left, y: event.clientY - top });
    else this.place(this.x - event.deltaX * unit, this.y - event.deltaY * unit);
  }

  private onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey) return;
    const move = {
      ArrowLeft: [1, 0],
      ArrowRight: [-1, 0],
      ArrowUp: [0, 1],
      ArrowDown: [0, -1],
      PageUp: [0, 8],
      PageDown: [0, -8],
    }[event.key];
    const factor = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
    if (move) this.place(this.x + move[0] * KEY_STEP, this.y + move[1] * KEY_STEP);
    else if (factor) this.zoom(factor);
    else if (event.key === "0") this.fit();
    else return;
    event.preventDefault();
  }
}
