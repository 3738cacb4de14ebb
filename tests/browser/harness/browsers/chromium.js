import { after } from "node:test";

import { chromium } from "playwright-core";

import { cleanUp } from "../clean-up.js";
import { executable } from "./executable.js";

const browser = await chromium.launch({
  // The shell is the same engine without the browser's own window, which is slow to open.
  executablePath: executable("CHROMIUM", [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
  ]),
  args: ["--disable-gpu", "--in-process-gpu", "--disable-quic", "--disable-background-networking"],
});
after(() => browser.close());

export async function newPage(test, options) {
  const context = await browser.newContext(options);
  cleanUp(test, () => context.close());
  return context.newPage();
}
