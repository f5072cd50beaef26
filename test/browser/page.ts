// Drives the built viewer in Chromium. Importing this gives a test file its browser. Screenshots go to build/screenshots.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium } from "../support/browsers.js";
import { CLI, cli } from "../support/command.js";

export const BLANK = pathToFileURL(resolve("dist/viewer.html")).href;
export let page: Page;
export let requests: string[] = [];
let browser: Browser;
let problems: string[] = [];
const servers: ChildProcess[] = [];

beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());
afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  for (const server of servers.splice(0)) server.kill();
  expect(problems.splice(0)).toEqual([]);
});

export async function serve(args: string[], input?: Uint8Array): Promise<string> {
  const server = spawn(process.execPath, [CLI, "view", ...args, "--json"], { stdio: ["pipe", "pipe", "inherit"] });
  servers.push(server);
  server.stdin.end(input);
  return JSON.parse(String(await once(server.stdout, "data"))).url;
}

export async function open(url: string) {
  page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  [problems, requests] = [[], []];
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => /^https?:/.test(request.url()) && requests.push(request.url()));
  await page.goto(url);
  if (!url.startsWith(BLANK)) await page.locator(".panes").waitFor();
}

/** As `spirv-debuginfo view` with these arguments. */
export const view = async (...args: string[]) => open(await serve(args));

/** The address of a page that the command saves at `path`. */
export function saved(path: string, ...args: string[]): string {
  expect(cli(["view", ...args, "-o", path])).toMatchObject({ status: 0 });
  return pathToFileURL(path).href;
}

/** Drops files together, each a path or a name and contents, and waits until the page has dealt with them. */
export async function drop(...files: (string | [name: string, contents: Uint8Array | string])[]) {
  const encoded = files
    .map((file) => (typeof file === "string" ? ([basename(file), readFileSync(file)] as const) : file))
    .map(([name, contents]) => [name, Buffer.from(contents).toString("base64")]);
  await page.evaluate(async (list) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of list)
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))], name));
    const done = new Promise((resolve) =>
      new MutationObserver(resolve).observe(document.getElementById("files"), { childList: true }),
    );
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    await done;
  }, encoded);
}

/** The files of a folder, named as they are when it is dropped. */
export const folder = (path: string, as = basename(path)) =>
  readdirSync(path).map((name): [string, Uint8Array] => [`${as}/${name}`, readFileSync(`${path}/${name}`)]);

/** Gives the count, such as "1 of 20". */
export async function search(text: string) {
  await page.getByRole("searchbox").fill(text);
  await page.getByRole("searchbox").blur();
  return page.locator("#count").innerText();
}

export async function shoot(name: string) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: `build/screenshots/${name}-${colorScheme}.png` });
  }
}

const squeezed = (text: string) => text.replace(/\s+/g, " ").trim();
export const texts = async (locator: { allInnerTexts(): Promise<string[]> }) =>
  (await locator.allInnerTexts()).map(squeezed);
export const panel = () => page.getByRole("complementary", { name: "Details" });
export const title = () => panel().locator("h2").innerText();
export const facts = (section: string) =>
  texts(panel().getByRole("region", { name: section, exact: true }).locator("li"));
export const rows = (list: string, filter = "") => page.getByRole("listbox", { name: list }).locator(`.row${filter}`);
export const news = async () => (await texts(page.locator("#news .message"))).join("\n");
export const advice = async () => (await texts(page.locator("#advice .message"))).join("\n");
export const options = (menu: string) => texts(page.getByLabel(menu, { exact: true }).locator("option"));
export const overview = () => panel().getByRole("button", { name: "Overview" }).click();
export const summary = () => page.locator(".costs .summary").innerText();
export const box = (place: string | number) => page.locator(`.box[data-place="${place}"]`);
export const chosen = (menu: string) => page.getByLabel(menu, { exact: true }).locator(":checked").innerText();
export const eventually = <T>(read: () => T) => expect.poll(read, { timeout: 20_000 });
