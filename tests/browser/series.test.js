// Several games in a row.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  PHONE,
  cell,
  follow,
  openPage,
  playCard,
  plies,
  press,
  resign,
  sees,
  startGame,
} from "./harness/browser.js";
import { connect, openAs, startBetween } from "./harness/people.js";
import { startServer } from "./harness/programs.js";

const hasScore = (page, name, points) =>
  page
    .locator(".seat-panel", { hasText: name })
    .getByRole("img", { name: `Points in the series: ${points}`, exact: true })
    .waitFor();

test("best of three goes on by itself, through a restart, and takes a spectator along", async (t) => {
  const server = await startServer(t);
  const aki = await openAs(t, server.url, "aki");
  await startGame(aki, "Othello", "People", "best of 3");
  const bo = await openAs(t, aki.url(), "bo", PHONE);
  await press(bo, "Take a seat");
  const spectator = await openPage(t, aki.url());
  await cell(aki, "f5").click();
  await plies(spectator, 1);
  await press(aki, "Offer draw");
  await press(bo, "Accept");
  await sees(aki, "The series goes on in a moment.");
  await hasScore(spectator, "aki", "½");
  await bo.reload();
  for (const page of [aki, bo, spectator])
    await page.locator(".table").getByText("game 2 of 3").waitFor();

  await server.kill();
  await server.start();
  await bo.reload();
  await hasScore(bo, "aki", "½");
  await cell(bo, "f5").click();
  await plies(aki, 1);
  await resign(bo);
  await hasScore(aki, "aki", "1½");
  await aki.locator('[aria-keyshortcuts="N"]:not([aria-disabled])').waitFor();
  await aki.keyboard.press("n");
  await sees(aki, "aki: 1½ · bo: ½");
  for (const page of [bo, spectator]) await press(page, "Next game");
  await cell(aki, "f5").click();
  await plies(bo, 1);
  await resign(bo);
  await sees(aki, "You win the series");
  await sees(spectator, "aki wins the series");
  await sees(bo, "aki: 2½ · bo: ½");
  await sees(bo, "You against aki: 0 won, 1 drawn, 2 lost");
  assert.deepEqual(await bo.locator(".series-summary a").allInnerTexts(), [
    "1. A draw",
    "2. aki",
    "3. aki",
  ]);
  await follow(bo, "1. A draw");
  await press(bo, "To the end");
  await sees(bo, "By agreement.");
});

test("deals of sevens against bots keep a running score", async (t) => {
  const page = await openAs(t, (await startServer(t)).url, "aki", PHONE);
  await startGame(page, "Sevens", "easy", "3 deals");
  for (const number of [1, 2, 3]) {
    await sees(page, `deal ${number} of 3`);
    await page.locator(".prompt.yours").waitFor();
    await playCard(page);
    await resign(page);
    await page.locator(".prompt.over").waitFor();
    const scores = await page.locator(".score").allInnerTexts();
    const points = scores.map((text) => (parseInt(text) || 0) + (text.includes("½") ? 0.5 : 0));
    assert.equal(
      points.reduce((sum, one) => sum + one),
      6 * number,
    );
    if (number < 3) await press(page, "Next deal");
  }
  await sees(page, /the series/);
  assert.equal(await page.locator(".series-summary a").count(), 3);
});

test("a series ends with its score when somebody does not come to the next game", async (t) => {
  const { url } = await startServer(t, ["--away-after", "2s"]);
  const [aki, bo] = [await openAs(t, url, "aki"), await connect(t, url, "bo")];
  const room = await bo.request("create", { game: "gomoku", series: 5 });
  await aki.goto(`${url}r/${room}`);
  await press(aki, "Take a seat");
  await bo.play(room);
  await bo.request("resign", { room });
  await press(aki, "Next game");
  await sees(aki, "It ends here, since bo did not join the next game.");
  await sees(aki, "You win the series");
});

test("history keeps a series together, across its pages", async (t) => {
  const { url } = await startServer(t);
  const [aki, bo] = [await connect(t, url, "aki"), await connect(t, url, "bo")];
  const loseAfterAMove = async (room, first) => {
    await first.play(room);
    await bo.request("resign", { room });
  };
  const first = await startBetween(aki, bo, { game: "othello", series: 3 });
  await loseAfterAMove(first, aki);
  const { next_room } = await aki.until(first, (state) => state.next_room);
  for (const one of [aki, bo]) await one.request("join", { room: next_room });
  await loseAfterAMove(next_room, bo);
  for (let game = 0; game < 19; game++)
    await loseAfterAMove(await startBetween(aki, bo, { game: "gomoku" }), aki);

  const page = await openAs(t, url, aki.welcome);
  await follow(page, "Your games");
  const series = page.locator(".history > .series");
  await series.getByText("Won 2–0 · bo").waitFor();
  assert.equal(await series.locator("li").count(), 1);
  await press(page, "Show more");
  await series.getByText("game 1 of 3").waitFor();
  assert.deepEqual(await series.locator("li p:first-child").allInnerTexts(), [
    "Won · game 1 of 3",
    "Won · game 2 of 3",
  ]);
  assert.equal(await page.locator(".history > li").count(), 20);
});
