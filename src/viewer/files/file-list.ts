import { button, byId, counted, html, setChildren, span } from "../ui/dom.js";
import type { Workspace } from "./workspace.js";

/** The menu of the files that the page holds. */
export function showFileList(workspace: Workspace): void {
  const files = workspace.list();
  const [opener, list] = [byId("files"), byId("file-list")];
  opener.hidden = files.length === 0;
  opener.textContent = counted(files.length, "file");
  if (list.contains(document.activeElement)) opener.focus();
  if (files.length === 0) list.togglePopover(false);
  const items = files.map(([file, status]) => {
    const close = button("×", () => workspace.remove(file), { class: "plain", "aria-label": `Close ${file.name}` });
    return html("li", {}, span("grow", file.name, " ", span("faint", status)), close);
  });
  setChildren(list, items);
}
