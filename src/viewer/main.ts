// Starts the app, and gives it the files that are preloaded, picked or dropped.
import { App } from "./app.js";
import { type Dropped, droppedFiles } from "./files/drops.js";
import { openPreloaded } from "./files/follow.js";
import { sortFiles } from "./files/sort-files.js";
import { byId } from "./ui/dom.js";
import { failure, say } from "./ui/messages.js";
import { switchThemeWith } from "./ui/theme.js";

const { workspace } = new App();

async function take(dropped: Dropped[] | Promise<Dropped[]>): Promise<void> {
  try {
    const { files, messages } = await sortFiles(await dropped);
    if (files.length + messages.length > 0) await workspace.add(files, messages);
  } catch (error) {
    say("news", [failure("Cannot open that", error)]);
  }
}

const picker = byId<HTMLInputElement>("picker");
byId("open").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  take(Array.from(picker.files ?? [], (file) => [file.name, file]));
  picker.value = "";
});

for (const type of ["dragover", "dragleave", "drop"] as const) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") take(droppedFiles(event.dataTransfer));
  });
}

switchThemeWith(byId("theme"));

const preload = document.getElementById("preload")?.textContent;
if (preload) {
  byId("view").replaceChildren();
  openPreloaded(JSON.parse(preload), workspace);
}
