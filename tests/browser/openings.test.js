// Renju's tournament openings, and othello from a random opening or a pasted position.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  PHONE,
  assertAccessible,
  cell,
  firstPlayable,
  follow,
  openPage,
  pair,
  plies,
  press,
  sees,
} from "./harness/browser.js";
import { connect, openAs, startBetween } from "./harness/people.js";
import { startServer } from "./harness/programs.js";

const playable = (page, point) => page.locator(`[data-cell="${point}"][aria-disabled="false"]`);
const labelOf = (page, point) => cell(page, point).getAttribute("aria-label");
const takeBack = (page) => page.getByRole("button", { name: "Take back" });
const colours = (page) => page.locator(".seat-panel .facts").allInnerTexts();

test("Soosyrv-8 is explained at each step, ends by two passes, and is replayed", async (t) => {
  const [first, second] = await pair(t, (await startServer(t)).url, "Gomoku", ["Soosyrv-8"]);
  let ply = 0;
  const place = async (page, points) => {
    for (const point of points.split(" ")) {
      await playable(page, point).click();
      await plies(page, ++ply);
    }
  };
  const answer = async (page, label) => {
    await press(page, label);
    await plies(page, ++ply);
  };
  await place(first, "h8");
  await sees(first, "Place a white stone in the shaded 3×3 square.");
  await sees(second, "Waiting for a white stone in the shaded 3×3 square.");
  assert.equal(await first.locator(".allowed").getAttribute("width"), "3");
  await cell(first, "a1").click({ force: true });
  await first.locator(".toast", { hasText: "3" }).waitFor();
  await place(first, "h9 h10");
  await sees(second, "Opening: Kansei");
  assert.deepEqual(await colours(second), ["white for now", "black for now"]);
  await answer(second, "Swap to black");
  await place(first, "h7");
  await answer(first, "2");
  await sees(second, "black offers 2 fifth stones");
  await answer(second, "Stay black");

  await place(second, "g9");
  await cell(second, "i9").click({ force: true });
  await second.locator(".toast", { hasText: "symmetric" }).waitFor();
  await place(second, "j8");
  await sees(first, "Choose a numbered stone");
  assert.equal(await labelOf(first, "j8"), "j8, empty, offer 2");
  await assertAccessible(first);
  await place(first, "g9");
  assert.equal(await labelOf(first, "g9"), "g9, black, last move");
  assert.equal(await labelOf(first, "j8"), "j8, empty");
  await place(first, "a1");

  for (const [page, question] of [
    [second, "Pass, and place no stone?"],
    [first, "Pass too, and draw the game?"],
  ]) {
    await press(page, "Pass");
    await page
      .getByRole("dialog", { name: question })
      .getByRole("button", { name: "Pass" })
      .click();
    if (page === second) await sees(first, "A pass in return draws the game.");
  }
  await sees(first, "A draw");
  await follow(first, "Replay");
  await press(first, "Offer j8");
  assert.deepEqual(await first.locator(".offered").allTextContents(), ["1", "2"]);
  await sees(first, "Opening: Kansei");
});

test("Taraguchi-10's ten offers are made by touch, shown on the wall, and taken back", async (t) => {
  const { url } = await startServer(t);
  const [aki, bo] = await Promise.all(["aki", "bo"].map((name) => connect(t, url, name)));
  const rules = { variant: "renju", opening: "taraguchi10" };
  const moves = "h8 white h9 black j10 white g7".split(" ");
  const room = await startBetween(aki, bo, { game: "gomoku", rules, moves });
  const page = await openAs(t, `${url}r/${room}`, aki.welcome, PHONE);
  await sees(page, "or offer ten fifth stones");
  assert.ok(await takeBack(page).isDisabled());
  await press(page, "Offer ten");
  await playable(page, "c3").tap();
  await sees(page, "Tap c3 again to choose");
  await cell(page, "c3").tap();
  await sees(page, "Offer fifth stone 2 of 10");
  const wall = await openPage(t, `${url}#wall`);
  await wall.locator(".miniature .offered").waitFor();

  await press(page, "Take back");
  await bo.until(room, ({ offers }) => offers?.length);
  await bo.request("offer", { room, kind: "takeback" });
  await wall.locator(".miniature .offered").waitFor({ state: "detached" });
  assert.equal(await labelOf(page, "c3"), "c3, empty");
});

test("an opening rule brings the variant that it needs, and gives way to another", async (t) => {
  const page = await openPage(t, (await startServer(t)).url);
  await page.locator(".game-card", { hasText: "Gomoku" }).click();
  const choice = (label) => page.getByLabel(label, { exact: true });
  await choice("Taraguchi-10").check();
  assert.ok(await choice("renju").isChecked());
  await choice("standard").check();
  assert.ok(await page.locator('[name="rule.opening"][value="none"]').isChecked());
});

test("othello's random opening cannot be taken back", async (t) => {
  const page = await openPage(t, (await startServer(t)).url);
  await page.locator(".game-card", { hasText: "Othello" }).click();
  await page.locator('[name="rule.opening"][value="random"]').check();
  await press(page, "Start");
  await plies(page, 8);
  assert.ok(await takeBack(page).isDisabled());
  await firstPlayable(page).click();
  await plies(page, 10);
  await takeBack(page).click();
  await plies(page, 8);
  assert.ok(await takeBack(page).isDisabled());
});

test("othello starts from a pasted position, and again from its replay", async (t) => {
  const page = await openPage(t, (await startServer(t)).url);
  const rows = ["X-------", "--------", "--------", "---OX---", "---XXX--"];
  await page.locator(".game-card", { hasText: "Othello" }).click();
  await page.getByLabel("This screen").check();
  await page.getByText("Start from a position").click();
  const field = page.getByLabel("Paste a position");
  await field.fill(rows.join("\n"));
  assert.ok(await page.getByLabel("Quick match", { exact: true }).last().isDisabled());
  await press(page, "Start");
  await page.locator("details .error", { hasText: "64" }).waitFor();
  assert.equal(await field.inputValue(), rows.join("\n"));

  await field.fill([...rows, ...Array(3).fill("--------"), "O"].join("\n"));
  await press(page, "Start");
  await playable(page, "f4").click();
  await page.getByLabel("f4, white, last move").waitFor();
  await press(page, "Resign");
  await page.locator("dialog .row button").last().click();
  await follow(page, "Replay");
  await press(page, "To the end");
  await press(page, "Play from here");
  await press(page, "Start");
  await page.locator(".prompt.yours").waitFor();
  assert.equal(await labelOf(page, "a1"), "a1, black");
  assert.equal(await labelOf(page, "f4"), "f4, white, last move");
});
