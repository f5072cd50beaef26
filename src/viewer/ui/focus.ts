const FOCUSABLE = "[tabindex], button, select, a";

const signatureOf = (element: Element): string =>
  `${element.tagName} ${element.getAttribute("aria-label") ?? element.textContent}`;

/** Notes what has the focus inside an element. The function that it gives returns it to the like of that, once the contents are new. */
export function keepFocus(parent: HTMLElement): () => void {
  const { activeElement } = document;
  if (!activeElement || !parent.contains(activeElement)) return () => {};
  const signature = signatureOf(activeElement);
  return () => {
    if (parent.contains(document.activeElement)) return;
    const like = [...parent.querySelectorAll<HTMLElement>(FOCUSABLE)].find((each) => signatureOf(each) === signature);
    (like ?? parent).focus({ preventScroll: true });
  };
}
