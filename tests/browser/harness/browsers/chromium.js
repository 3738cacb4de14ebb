import { after } from "node:test";

import { chromium } from "playwright-core";

import { cleanUp } from "../clean-up.js";
import { executable } from "./executable.js";

const browser = await chromium.launch({
  executablePath: executable("CHROMIUM", ["chromium", "chromium-browser"]),
  args: ["--disable-quic", "--disable-background-networking"],
});
after(() => browser.close());

export async function newPage(test, options) {
  const context = await browser.newContext(options);
  cleanUp(test, () => context.close());
  return context.newPage();
}
