// WebKitGTK's MiniBrowser, one for each page. Playwright attaches to its remote inspector, as it
// would to Safari on an iPhone. That can neither size a window nor press a real key, so X does both.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

import { webkit } from "playwright-core";
import WebSocket from "ws";

import { cleanUp } from "../clean-up.js";
import { temporaryFolder } from "../programs.js";
import { startDisplay } from "./display.js";
import { executable } from "./executable.js";
import { adaptLocators } from "./locators.js";

const miniBrowser = executable(
  "MINIBROWSER",
  ["webkit2gtk-4.1/MiniBrowser"],
  readdirSync("/usr/lib").map((folder) => join("/usr/lib", folder)),
);

export async function newPage(test, options) {
  const { viewport = { width: 1280, height: 720 }, colorScheme = "light" } = options;
  const display = await startDisplay(test);
  const browser = await webkit.connectOverCDP(connect(await launch(test, display)));
  cleanUp(test, () => browser.close());
  const [page] = browser.contexts()[0].pages();

  await display.focus();
  await sizeWithWindow(page, display);
  pressRealKeys(page, display);
  adaptLocators(page);
  await page.setViewportSize(viewport);
  await page.emulateMedia({ colorScheme, reducedMotion: options.reducedMotion });
  // WebKit would take the language from the C library, which may have no locales installed.
  await page.addInitScript((locale) => {
    Object.defineProperties(navigator, {
      language: { value: locale },
      languages: { value: [locale] },
    });
  }, options.locale);
  return page;
}

/** Gives the address of the page's inspector. */
async function launch(test, display) {
  const home = temporaryFolder(test);
  // Otherwise its own buttons keep the window wider than a phone.
  const settings = join(home, ".config", "gtk-3.0");
  mkdirSync(settings, { recursive: true });
  writeFileSync(join(settings, "gtk.css"), "* { min-width: 0; padding: 0; margin: 0; }");

  const address = await freeAddress();
  const browser = spawn(
    miniBrowser,
    ["--private", "--enable-developer-extras=true", "about:blank"],
    {
      env: {
        HOME: home,
        DISPLAY: display.name,
        WEBKIT_INSPECTOR_HTTP_SERVER: address,
        // There is no GPU, and drawing without one is quicker than imitating one.
        WEBKIT_DISABLE_COMPOSITING_MODE: "1",
        WEBKIT_SKIA_ENABLE_CPU_RENDERING: "1",
        NO_AT_BRIDGE: "1",
        GIO_USE_PROXY_RESOLVER: "dummy",
      },
      stdio: ["ignore", "ignore", "pipe"],
    },
  );
  let log = "";
  browser.stderr.on("data", (text) => (log += text));
  // Its other processes hold the pipe, and write in the home folder until they end.
  const closed = once(browser, "close");
  cleanUp(test, () => (browser.kill(), closed));

  // Nothing announces that the inspector is listening, or that it knows of the page.
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await setTimeout(50)) {
    const list = await fetch(`http://${address}/`).then((answer) => answer.text(), String);
    const [path] = list.match(/\/socket\/\d+\/\d+\/WebPage/) ?? [];
    if (path) return `ws://${address}${path}`;
  }
  assert.fail(`MiniBrowser did not start: ${log}`);
}

/** The inspector cannot choose a port itself. */
async function freeAddress() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return `127.0.0.1:${port}`;
}

function connect(url) {
  let socket;
  const transport = {
    // The inspector speaks first, so this waits until Playwright listens.
    open() {
      socket = new WebSocket(url, { allowSynchronousEvents: false });
      socket.on("message", (frame) => transport.onmessage?.(JSON.parse(frame)));
      socket.on("error", (error) => transport.onclose?.(error.message));
      socket.on("close", () => transport.onclose?.());
    },
    send: (message) => socket.send(JSON.stringify(message)),
    close: () => socket.close(),
  };
  return transport;
}

async function sizeWithWindow(page, display) {
  await display.resize(500, 500);
  await page.waitForFunction(() => innerWidth === 500);
  const toolbar = 500 - (await page.evaluate(() => innerHeight));
  page.setViewportSize = async ({ width, height }) => {
    await display.resize(width, height + toolbar);
    await page.waitForFunction(([x, y]) => innerWidth === x && innerHeight === y, [width, height]);
  };
}

/** Playwright's imitated keys neither move the focus nor press a button. */
function pressRealKeys(page, display) {
  page.keyboard.press = async (keys) => {
    const heard = await page.evaluateHandle((key) => {
      const heard = { key: false };
      addEventListener(
        "keydown",
        (event) => (heard.key ||= [event.key, event.code].includes(key)),
        true,
      );
      return heard;
    }, keys.split("+").at(-1));
    await display.press(keys);
    await page.waitForFunction((heard) => heard.key, heard);
  };
}
