// Each game, played to its end as a person would.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  PHONE,
  cell,
  firstPlayable,
  playCard,
  playOut,
  plies,
  press,
  sees,
  startGame,
  openPage,
} from "./harness/browser.js";
import { parlor, startServer } from "./harness/programs.js";

test("othello is played against a bot by keyboard alone, and announced", async (t) => {
  const page = await openPage(t, (await startServer(t)).url);
  const tabTo = async (selector) => {
    await page.locator(selector).first().waitFor();
    while (!(await page.locator(`${selector}:focus`).count())) await page.keyboard.press("Tab");
  };
  await tabTo(".game-card:nth-child(2)");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await tabTo(".cells button");
  assert.match(await page.title(), /Your turn/);
  await playOut(page, async () => {
    const [from, to] = await Promise.all(
      [page.locator(":focus"), firstPlayable(page)].map((one) => one.getAttribute("data-cell")),
    );
    for (const [axis, less, more] of [
      [0, "ArrowLeft", "ArrowRight"],
      [1, "ArrowUp", "ArrowDown"],
    ]) {
      const steps = to.charCodeAt(axis) - from.charCodeAt(axis);
      for (let step = 0; step < Math.abs(steps); step++)
        await page.keyboard.press(steps < 0 ? less : more);
    }
    await page.keyboard.press("Enter");
  });
  assert.match(
    await page.locator("#announcer").textContent(),
    /Bot 1: [a-h]\d\..*No moves are left/,
  );
  assert.doesNotMatch(await page.title(), /Your turn/);
});

test("gomoku is played against parlor, with a spectator in a second page", async (t) => {
  const { url } = await startServer(t);
  const page = await openPage(t, url);
  await startGame(page, "Gomoku", "People");
  const link = await page.getByLabel("Invite link").inputValue();
  const terminal = parlor(
    t,
    ["join", link, "--name", "tty"],
    "say hello from here\na1\na2\na3\na4\n",
  );
  const spectator = await openPage(t, `${url}#watch`);
  await sees(spectator, "1 watching");
  await playOut(page, (ply) => cell(page, `h${8 + ply / 2}`).click());

  await sees(page, "You win");
  await sees(spectator, "Five in a row.");
  await sees(spectator, "hello from here");
  assert.equal(await spectator.getByLabel("in the winning line").count(), 5);
  assert.match((await terminal).output, /wins with five in a row/);
});

test("sevens is played on a phone, whose hand is easy to hit and stays put", async (t) => {
  const page = await openPage(t, (await startServer(t)).url, PHONE);
  await startGame(page, "Sevens", "western");
  const boxes = () =>
    page
      .locator(".hand button, .pass, .rows")
      .evaluateAll((all) =>
        all.map((one) =>
          [
            one.getBoundingClientRect().x,
            one.getBoundingClientRect().y + scrollY,
            one.getBoundingClientRect().width,
          ].map(Math.round),
        ),
      );
  const atFirst = await boxes();
  assert.equal(atFirst.length, 13 + 2);
  assert.ok(
    atFirst.every(([, , width]) => width >= 44),
    `${atFirst}`,
  );

  const spectator = await openPage(t, page.url());
  await sees(spectator, "1 watching");
  assert.equal(await spectator.locator("[data-card]").count(), 0);
  await playOut(page, async () => {
    assert.deepEqual(await boxes(), atFirst);
    await firstPlayable(page).tap();
  });
  await sees(page, "The deal checks out");
  await sees(spectator, "The deal agrees with the revealed seed");
});

test("japanese sevens offers the joker's plays", async (t) => {
  const page = await openPage(t, (await startServer(t)).url);
  await startGame(page, "Sevens", "Japanese", "tunnel", "yes");
  const joker = page.locator('[data-card="JK"][aria-disabled="false"]');
  // The joker comes to this seat, with a play for it, in about one game of two.
  for (let wasPlayed = false; !wasPlayed;) {
    await playOut(page, async (ply) => {
      if (!(await joker.count())) return playCard(page);
      await joker.click();
      await page.locator("dialog .row button").first().click();
      assert.match(await page.locator(".moves li").nth(ply).textContent(), /^JK:/);
      wasPlayed = true;
    });
    await sees(page, "The deal checks out");
    const finished = page.url();
    await press(page, "Rematch");
    await page.waitForURL((url) => url.href !== finished);
    await page.locator(".table").waitFor();
  }
});

test("paper chase is played with buttons and keys", async (t) => {
  const page = await openPage(t, (await startServer(t)).url);
  await startGame(page, "Paper chase");
  await page.keyboard.press("Shift+ArrowUp");
  await sees(page, "turn 2/80");
  await playOut(page, () => firstPlayable(page, ".pads").click());
  await sees(page, "Game over");
});

test("two people at one screen play renju with swap2, tapping twice for a stone", async (t) => {
  const page = await openPage(t, (await startServer(t)).url, PHONE);
  await startGame(page, "Gomoku", "This screen", "renju", "swap2");
  let ply = 0;
  const place = async (points) => {
    for (const point of points.split(" ")) {
      await page.locator(`[data-cell="${point}"][aria-disabled="false"]`).tap();
      await sees(page, `Tap ${point} again`);
      await plies(page, ply);
      await cell(page, point).tap();
      await plies(page, ++ply);
    }
  };
  await place("g8 a1 i8");
  await press(page, "Take white");
  await plies(page, ++ply);
  await place("a3 h7 a5 h9");
  await page.reload();
  await place("a7");
  await page.getByLabel("h8, empty, forbidden to black").tap({ force: true });
  await sees(page, "double three");

  await press(page, "Take back");
  await plies(page, ply - 1);
  await press(page, "Offer draw");
  await press(page, "Accept");
  await sees(page, "A draw");
});
