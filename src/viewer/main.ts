// Wires the page's controls to the app.
import { App, showError } from "./app.js";
import { byId } from "./dom.js";
import { fromBase64, type Preload } from "./preload.js";

const app = new App();

async function kindOf(file: File): Promise<"model" | "sidecar" | "timings"> {
  if ((await file.slice(0, 8).text()) === "SPVDEBUG") return "sidecar";
  return /\.(csv|tsv|jsonl?|txt)$/i.test(file.name) ? "timings" : "model";
}

/** A model, its sidecar and its timings may come together or one after another. */
async function openFiles(files: File[], asTimings: boolean): Promise<void> {
  const kinds = await Promise.all(files.map((file) => (asTimings ? "timings" : kindOf(file))));
  const [model, sidecar, timings] = (["model", "sidecar", "timings"] as const).map(
    (kind): File | undefined => files[kinds.indexOf(kind)],
  );
  const target = model ? { name: model.name, request: { file: model, partial: false } } : app.opened;
  if (sidecar && !target) throw new Error("open the stripped file together with its sidecar");
  if (target && (model || sidecar) && !(await app.open(target.name, { ...target.request, sidecar }))) return;
  if (timings) app.showTimings(timings.name, new Uint8Array(await timings.arrayBuffer()));
}

function takeFiles(list: FileList | null | undefined, asTimings = false): void {
  const files = [...(list ?? [])];
  openFiles(files, asTimings).catch((error) => showError(files[0].name, error));
}

async function openPreloaded({ name, file, module, partial, sidecar, timings, skip }: Preload): Promise<void> {
  const source = "url" in file ? { url: new URL(file.url, location.href).href } : file;
  const opened = await app.open(
    name,
    { file: source, partial, sidecar: sidecar ? new Blob([fromBase64(sidecar)]) : undefined },
    module,
  );
  if (opened && timings) app.showTimings("timings", fromBase64(timings), skip);
}

const picker = byId<HTMLInputElement>("picker");
let pickingTimings = false;
for (const id of ["open", "open-timings"]) {
  byId(id).addEventListener("click", () => {
    pickingTimings = id === "open-timings";
    picker.click();
  });
}
picker.addEventListener("change", () => {
  takeFiles(picker.files, pickingTimings);
  pickingTimings = false;
  picker.value = "";
});

for (const type of ["dragover", "dragleave", "drop"] as const) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") takeFiles(event.dataTransfer?.files);
  });
}

const search = byId<HTMLInputElement>("search");
search.addEventListener("input", () => app.view?.search(search.value));
search.addEventListener("keydown", ({ key }) => key === "Enter" && app.view?.next());
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.select();
  search.focus();
});

byId("part").addEventListener("change", () => app.showPart(byId<HTMLSelectElement>("part").selectedIndex));
byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

const preload = document.getElementById("preload")?.textContent;
if (preload) openPreloaded(JSON.parse(preload));
