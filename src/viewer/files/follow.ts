// The files that the view command gave the page. A served page follows them as they change.
import { type Preload, ROUTES } from "../../jobs/view/preload.js";
import { pageText, say } from "../ui/messages.js";
import type { Workspace } from "./workspace.js";

const POLL_MS = 500;

async function load({ files, module, partial, reading, error }: Preload, workspace: Workspace): Promise<void> {
  if (error) return say("news", [{ text: `${pageText(error)}. The page will follow the next change.`, isError: true }]);
  await workspace.follow(
    files.map(({ data, ...file }) => {
      // The worker has no address of its own to resolve one against.
      const whole = "url" in data ? { url: new URL(data.url, location.href).href } : data;
      return { ...file, path: file.name, data: whole, module, partial, reading };
    }),
  );
}

export async function openPreloaded(preload: Preload, workspace: Workspace): Promise<void> {
  await load(preload, workspace);
  for (let { version } = preload; version !== undefined; ) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    let fresh: Preload;
    try {
      if (document.hidden || (await (await fetch(ROUTES.version)).text()) === version) continue;
      fresh = await (await fetch(ROUTES.preload)).json();
    } catch {
      return say("news", [{ text: "The view command has stopped, so this page no longer follows the file." }]);
    }
    version = fresh.version;
    await load(fresh, workspace);
  }
}
