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
import { connect, openAs, startBetween } from "./harness/people.js";
import { startServer } from "./harness/programs.js";
import { createTournament } from "./harness/tournaments.js";

async function checkScreen(page, text) {
  await sees(page, text);
  await assertAccessible(page);
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `${text}: ${width}`);
}

for (const [name, options] of Object.entries({
  "a light phone": PHONE,
  "a dark desktop": { colorScheme: "dark" },
})) {
  test(`on ${name}, no screen has a serious axe finding or scrolls sideways`, async (t) => {
    const { url } = await startServer(t);
    const page = await openPage(t, url, options);
    const check = (text) => checkScreen(page, text);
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

  test(`on ${name}, neither do the screens of people, invitations and live boards`, async (t) => {
    const { url } = await startServer(t);
    const long = "W".repeat(24);
    const [aki, bo] = [await connect(t, url, "aki"), await connect(t, url, long)];
    await (await connect(t, url, "cy")).request("seek", { game: "othello" });
    const room = await startBetween(bo, aki, { game: "othello", series: 1 });
    await bo.play(room);
    await startBetween(aki, bo, { game: "gomoku", days: 2 });
    await bo.request("create", { game: "sevens", invite: ["aki"] });
    const page = await openAs(t, url, aki.welcome, options);
    await page.locator(".tray:not([aria-disabled]) .primary").waitFor();
    await page.locator(".miniature").waitFor();
    await checkScreen(page, "1 waiting");
    await press(page, "Later");
    await page.goto(`${url}#people`);
    await page.locator(".people").getByRole("button", { name: long }).click();
    await checkScreen(page, "Invite to a game of");
    await press(page, "Sevens");
    await checkScreen(page, "Whom");
    await press(page, "Start");
    await checkScreen(page, "Withdraw the invitation");
    await page.goto(`${url}#wall`);
    await checkScreen(page, long);
    await page.locator(".tile a").click();
    await bo.request("resign", { room });
    await sees(page, "You win the series");
    await press(page, "One move back");
    await checkScreen(page, "Move 0 of 1");
  });

  test(`on ${name}, neither do a tournament's`, async (t) => {
    const { url } = await startServer(t);
    const long = "W".repeat(24);
    const event = await createTournament(t, url, { name: long }, [long, "bo", "cy", "di"]);
    await event.enter("aki");
    const page = await event.openAsDirector(options);
    const check = async (button, text) => {
      await press(page, button);
      await checkScreen(page, text);
      await page.keyboard.press("Escape");
    };
    await check("Pair round 1", "Check the pairings");
    await event.start([long, "bo"], ["cy", "aki"], ["di"]);
    await page.locator(".tile .miniature").waitFor();
    await check("Enter results", "Round 1 of 2");
    await check("Seat link: cy", "Open it here");
    await check("Edit: Round 1, board 1", "bo forfeits");
    await check("Settings", "Another director");
    await event.direct("result", { round: 1, board: 1, discs: [40, 24] });
    await check("Crosstable", "Brightwell");
    await event.direct("finish");
    await page.goto(`${event.link}#projector`);
    await checkScreen(page, "Finished");
    await page.goto(url);
    await check("New tournament", "Minutes to join");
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
