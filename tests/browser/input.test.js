// Taps and keys reach what they were meant for, once, and the focus stays in the game.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  PHONE,
  firstPlayable,
  openPage,
  pair,
  plies,
  press,
  sees,
  startGame,
} from "./harness/browser.js";
import { startServer } from "./harness/programs.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const focused = (page) => page.locator(":focus");

/** Two taps on one spot, whatever is there for the second. `between` may wait for the first's effect. */
async function doubleTap(page, control, between) {
  await control.click({ trial: true });
  const { x, y, width, height } = await control.boundingBox();
  await page.touchscreen.tap(x + width / 2, y + height / 2);
  await between?.();
  await page.touchscreen.tap(x + width / 2, y + height / 2);
}

/** Once this line is back, the server has answered all that was sent before it. */
async function roundTrip(page) {
  const line = `${Math.random()}`;
  await page.getByLabel("Say something").fill(line);
  await page.keyboard.press("Enter");
  await page.getByRole("log").getByText(line).waitFor();
}

test("an offer leaves Resign its place and the focus, and takes no tap at once", async (t) => {
  const [black, white] = await pair(t, (await startServer(t)).url, "Othello", [], PHONE);
  await button(black, "Resign").focus();
  const before = await button(black, "Resign").boundingBox();
  // Taps Accept in the instant that it appears.
  await black.evaluate(() => {
    const row = document.querySelector(".status .row");
    const tap = () => row.firstElementChild?.click();
    new MutationObserver(tap).observe(row, { childList: true });
  });
  await press(white, "Offer draw");
  await sees(black, "offers a draw");
  assert.equal(await focused(black).textContent(), "Resign");
  assert.deepEqual(await button(black, "Resign").boundingBox(), before);
  await roundTrip(black);
  await sees(white, "You have offered a draw.");
  await press(black, "Accept");
  await sees(white, "A draw");
});

test("a double tap or a doubled key acts once", async (t) => {
  const { url } = await startServer(t);
  const [black, white] = await pair(t, url, "Othello", [], PHONE);
  await doubleTap(black, button(black, "Offer draw"), () => sees(white, "offers a draw"));
  await roundTrip(black);
  await sees(black, "You have offered a draw.");

  const page = await openPage(t, url, PHONE);
  await startGame(page, "Othello", "easy");
  for (const ply of [2, 4, 6]) {
    await firstPlayable(page).click();
    await plies(page, ply);
  }
  await doubleTap(page, button(page, "Take back"));
  await roundTrip(page);
  await plies(page, 4);
  await button(page, "Take back").click({ trial: true });
  await button(page, "Take back").focus();
  for (const key of ["Enter", "Enter"]) await page.keyboard.press(key);
  await roundTrip(page);
  await plies(page, 2);

  // The second would land on the dialog's backdrop, and close it.
  await doubleTap(page, button(page, "Resign"));
  await press(page, "Play on");
  await button(page, "Resign").dblclick();
  await press(page, "Play on");
});

test("the pass that would put you out asks first", async (t) => {
  const page = await openPage(t, (await startServer(t)).url);
  await startGame(page, "Sevens", "Japanese");
  const own = page.locator('.seat-panel[data-side="0"]');
  for (const passes of [1, 2, 3]) {
    await press(page, "Pass");
    await own.getByText(`passes: ${passes}`).waitFor();
  }
  await press(page, "Pass");
  await sees(page, "Passing now puts you out.");
  await press(page, "Cancel");
  await roundTrip(page);
  await own.getByText("passes: 3").waitFor();
  await press(page, "Pass");
  await page.locator("dialog").getByRole("button", { name: "Pass" }).click();
  await sees(page, "#4");
});

test("the focus goes to the board when a game starts, and after a choice of colour", async (t) => {
  const { url } = await startServer(t);
  const host = await openPage(t, url);
  await startGame(host, "Gomoku", "People", "swap2");
  await button(host, "Copy").focus();
  const guest = await openPage(t, host.url());
  await button(guest, "Take a seat").press("Enter");
  for (const page of [host, guest]) await page.locator(".cells:focus").waitFor();

  // Enter plays nothing until an arrow has chosen a point.
  const keys = ["Enter", "ArrowUp", "Enter"];
  for (const [ply, pressed] of [keys, keys.slice(1), keys.slice(1)].entries()) {
    for (const key of pressed) await host.keyboard.press(key);
    await plies(host, ply + 1);
  }
  assert.deepEqual(await host.locator(".moves li").allTextContents(), ["h9", "h10", "h11"]);
  await button(guest, "Take white").click({ trial: true });
  await button(guest, "Take white").press("Enter");
  await guest.locator(".cells:focus").waitFor();
});

test("the focus stays in the review once it has begun", async (t) => {
  const page = await openPage(t, `${(await startServer(t)).url}#import`);
  await page.getByLabel("Or paste").fill("f5 d6 c3");
  await press(page, "Import");
  await button(page, "Find the mistakes").press("Enter");
  await page.locator(".review:focus .graph").waitFor();
});

test("a held key in a replay stays within Safari's limit on changes of address", async (t) => {
  const prepare = () => {
    const { replaceState } = history;
    let calls = 0;
    history.replaceState = (...args) => {
      if (++calls > 100) throw new DOMException("too many", "SecurityError");
      replaceState.apply(history, args);
    };
  };
  const page = await openPage(t, `${(await startServer(t)).url}#import`, { prepare });
  await page.getByLabel("Or paste").fill("f5 d6 c3");
  await press(page, "Import");
  await sees(page, "Move 0 of 3");
  await page.evaluate(() => {
    const keys = [...Array(100).fill(["Home", "ArrowRight"]).flat(), "ArrowRight"];
    for (const key of keys) dispatchEvent(new KeyboardEvent("keydown", { key }));
  });
  await page.waitForURL(/\/2$/);
});

test("a refused wake lock is asked for again", async (t) => {
  const prepare = () => {
    let isTouched = false;
    addEventListener("pointerdown", ({ target }) => (isTouched ||= target.matches("h2")));
    const request = async () => {
      if (!isTouched) throw new DOMException("refused", "NotAllowedError");
      window.isAwake = true;
      return { release: () => (window.isAwake = false) };
    };
    Object.defineProperty(navigator, "wakeLock", { value: { request } });
  };
  const page = await openPage(t, (await startServer(t)).url, { prepare });
  await startGame(page, "Othello");
  await page.getByRole("heading", { name: "Your turn" }).click();
  await page.waitForFunction(() => window.isAwake);
  await page.getByRole("link", { name: "Parlor" }).click();
  await page.waitForFunction(() => !window.isAwake);
});
