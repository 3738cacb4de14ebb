// An ordinary Firefox, which Playwright drives over WebDriver BiDi. Playwright 1.65 and later need
// `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 lacks, so package.json stays below that.

import { after } from "node:test";

import { firefox } from "playwright-core";

import { cleanUp } from "../clean-up.js";
import { executable } from "./executable.js";
import { adaptLocators } from "./locators.js";

const browser = await firefox.launch({
  channel: "moz-firefox",
  executablePath: executable("FIREFOX", ["firefox-esr", "firefox"]),
  // With this, Firefox stops rather than connect to another host, and obeys the settings server below.
  env: { ...process.env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1" },
  // Playwright turns off telemetry, updates and safe browsing itself.
  firefoxUserPrefs: {
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.region.network.url": "",
    "dom.push.connection.enabled": false,
    "network.captive-portal-service.enabled": false,
    "network.dns.disabled": true,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    // Playwright cannot set this for one page.
    "ui.prefersReducedMotion": 1,
    // As on a phone, scroll bars take no room.
    "ui.useOverlayScrollbars": 1,
  },
});
after(() => browser.close());

export async function newPage(test, options) {
  const context = await browser.newContext(options);
  cleanUp(test, () => context.close());
  const page = await context.newPage();
  adaptLocators(page);
  pressKeysInFront(page);
  return page;
}

/** In a window that is behind another, Enter does not press a button. */
function pressKeysInFront(page) {
  const press = page.keyboard.press.bind(page.keyboard);
  page.keyboard.press = async (...args) => {
    await page.bringToFront();
    await press(...args);
  };
}
