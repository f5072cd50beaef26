import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";
import { toolPath } from "./tools.js";

export const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome"];

function onPath(...names: string[]): string {
  const found = toolPath(...names);
  if (!found) throw new Error(`${names[0]} is not on PATH; see docs/development.md`);
  return found;
}

export const launchChromium = () =>
  chromium.launch({
    executablePath: onPath(...CHROMIUM_NAMES),
    args: ["--disable-quic"],
  });

// Playwright drives only its own build of Firefox, so the system's is driven over WebDriver BiDi.
export const launchFirefox = () =>
  puppeteer.launch({ browser: "firefox", executablePath: onPath("firefox-esr", "firefox") });
