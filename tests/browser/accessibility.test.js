// Every screen, for people with small screens, screen readers, or a dislike of motion.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  PHONE,
  assertAccessible,
  cell,
  plies,
  press,
  sees,
  startGame,
  openPage,
} from "./harness/browser.js";
import { startServer } from "./harness/programs.js";

for (const [name, options] of Object.entries({
  "a light phone": PHONE,
  "a dark desktop": { colorScheme: "dark" },
})) {
  test(`on ${name}, no screen has a serious axe finding or scrolls sideways`, async (t) => {
    const { url } = await startServer(t);
    const page = await openPage(t, url, options);
    const check = async (text) => {
      await sees(page, text);
      await assertAccessible(page);
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      assert.ok(width <= page.viewportSize().width, `${text}: ${width}`);
    };
    await page.locator(".player-name").click();
    await page.getByLabel("Your name", { exact: true }).fill("W".repeat(24));
    await check("Use this name");
    await press(page, "Use this name");
    await sees(page, "W".repeat(24));
    await page.locator(".game-card").first().click();
    await check("Play with");
    await page.goto(`${url}#watch`);
    await check("No game is under way");
    await page.goto(`${url}#rules/gomoku`);
    await check("Controls");
    await page.goto(`${url}r/Mercury`);
    await check("Take a seat");
    for (const game of ["Sevens", "Othello", "Gomoku", "Paper chase"]) {
      await page.goto(url);
      await startGame(page, game, "5+3");
      await check("Your turn");
    }
    await page.goto(url);
    await check("Your games");
  });
}

test("discs flip, unless less motion is asked for", async (t) => {
  const { url } = await startServer(t);
  const prepare = () => {
    const { animate } = Element.prototype;
    window.animations = 0;
    Element.prototype.animate = function (...args) {
      window.animations++;
      return animate.apply(this, args);
    };
  };
  for (const reducedMotion of ["no-preference", "reduce"]) {
    const page = await openPage(t, url, { reducedMotion, prepare });
    await startGame(page, "Othello");
    await cell(page, "f5").click();
    await plies(page, 2);
    assert.equal((await page.evaluate(() => window.animations)) > 0, reducedMotion !== "reduce");
  }
});
