import { html } from "./dom.js";

const NARROWEST = 120;
const KEY_STEP = 24;

/** By the kind of view, so that sizes outlast a change of module. */
const sharesByKind = new Map<string, number[]>();

/** Panes side by side, with a handle between each two that a pointer or the arrow keys move. */
export function splitPanes(kind: string, panes: HTMLElement[], firstShares: number[]): HTMLElement {
  const shares = sharesByKind.get(kind) ?? firstShares;
  sharesByKind.set(kind, shares);
  const handles = panes.slice(1).map((_, left) => {
    const handle = html("div", { class: "handle", role: "separator", tabindex: 0, "aria-label": "Resize the panes" });
    handle.ariaOrientation = "vertical";
    const move = (pixels: number): void => {
      const [width, both] = [panes[left].offsetWidth, panes[left].offsetWidth + panes[left + 1].offsetWidth];
      const sum = shares[left] + shares[left + 1];
      shares[left] = (sum * Math.min(Math.max(width + pixels, NARROWEST), both - NARROWEST)) / both;
      shares[left + 1] = sum - shares[left];
      apply();
    };
    handle.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      handle.setPointerCapture(event.pointerId);
    });
    handle.addEventListener("pointermove", ({ pointerId, clientX }) => {
      if (handle.hasPointerCapture(pointerId)) move(clientX - handle.getBoundingClientRect().x);
    });
    handle.addEventListener("keydown", ({ key }) => move({ ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[key] ?? 0));
    return handle;
  });
  const apply = (): void => {
    for (const [at, pane] of panes.entries()) pane.style.flex = `${shares[at]} 1 0`;
    for (const [at, handle] of handles.entries()) handle.ariaValueNow = shares[at].toFixed(0);
  };
  apply();
  return html("div", { class: `panes ${kind}` }, ...panes.flatMap((pane, at) => [pane, handles[at]]));
}
