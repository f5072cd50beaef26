import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";

function onPath(...names: string[]): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH; see docs/development.md`);
  return found;
}

export const launchChromium = () =>
  chromium.launch({
    executablePath: onPath("chromium", "chromium-browser", "google-chrome"),
    args: ["--disable-quic"],
  });

// Playwright drives only its own build of Firefox, so the system's is driven over WebDriver BiDi.
export const launchFirefox = () =>
  puppeteer.launch({ browser: "firefox", executablePath: onPath("firefox-esr", "firefox") });
