// Looking back through a live game, and the walls of small boards.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  PHONE,
  cell,
  follow,
  intercept,
  openPage,
  playCard,
  plies,
  press,
  sees,
  startGame,
} from "./harness/browser.js";
import { connect, openAs, startBetween } from "./harness/people.js";
import { startServer } from "./harness/programs.js";

const tile = (page, room) => page.locator(`.tile[data-room="${room}"]`);
const tiles = (page, count) =>
  page.waitForFunction((count) => document.querySelectorAll(".miniature").length === count, count);

test("a player and a spectator look back, and neither a move nor a takeback misleads them", async (t) => {
  const { url } = await startServer(t);
  const [aki, bo] = [await connect(t, url, "aki"), await connect(t, url, "bo")];
  const room = await startBetween(aki, bo, { game: "gomoku" });
  for (const [ply, move] of ["h8", "a1", "h9"].entries()) await [aki, bo][ply % 2].play(room, move);
  const player = await openAs(t, `${url}r/${room}`, aki.welcome);
  const spectator = await openPage(t, `${url}r/${room}`, PHONE);
  await plies(player, 3);
  await cell(player, "h8").focus();
  for (const key of "[[") await player.keyboard.press(key);
  await press(spectator, "One move back");
  await player.getByLabel("a1, empty", { exact: true }).waitFor();
  await spectator.getByLabel("h9, empty").waitFor();

  await bo.play(room, "a2");
  await sees(player, "1 new move · Your turn");
  await sees(player, "Move 1 of 4");
  await spectator.getByRole("button", { name: "To the end" }).getByText("+1").waitFor();
  await cell(player, "c3").press("Enter");
  await player.keyboard.press("Escape");
  await player.getByLabel("a2, white, last move").waitFor();
  await cell(player, "h10").click();
  await plies(spectator, 5);
  assert.equal(await spectator.locator(".moves li").last().innerText(), "h10");

  await spectator.locator(".moves li", { hasText: "a2" }).click();
  await spectator.getByLabel("a2, white, last move").waitFor();
  for (const one of [bo, aki]) await one.request("offer", { room, kind: "takeback" });
  await spectator.locator(".table:not(.past)").getByLabel("a2, empty", { exact: true }).waitFor();
  await bo.play(room, "b2");
  await aki.play(room, "g8");
  await plies(spectator, 5);
  await spectator.keyboard.press("ArrowLeft");
  await spectator.getByLabel("b2, white, last move").waitFor();
  await spectator.getByLabel("a2, empty", { exact: true }).waitFor();
});

test("sevens shows who laid each card and the last round, and no hand in its past", async (t) => {
  const { url } = await startServer(t);
  const page = await openAs(t, url, "aki");
  await startGame(page, "Sevens", "easy");
  for (const ply of [4, 8]) {
    await playCard(page);
    await plies(page, ply);
  }
  const moves = await page.locator(".moves li").allInnerTexts();
  assert.deepEqual(await page.locator(".last-play").allInnerTexts(), moves.slice(4));
  const layers = moves.flatMap((move, ply) => (move === "Pass" ? [] : ply % 4)).sort();
  const tips = await page.locator(".rows title").allTextContents();
  assert.deepEqual(
    tips.map((tip) => tip.split("laid by ")[1]).sort(),
    layers.map((seat) => (seat ? `Bot ${seat}` : "aki")).sort(),
  );

  const spectator = await openPage(t, page.url());
  for (const one of [page, spectator]) {
    await one.locator(".moves li").nth(3).click();
    await one.locator(".past .moves li:nth-child(4)[aria-current]").waitFor();
    assert.deepEqual(await one.locator(".last-play").allInnerTexts(), moves.slice(0, 4));
  }
  assert.equal(await spectator.locator("[data-card]").count(), 0);
  assert.equal(await page.locator('.card-table button[aria-disabled="false"]').count(), 0);
});

test("the wall fills the screen with up to sixteen boards, and replaces one that ends", async (t) => {
  const { url } = await startServer(t);
  const [aki, bo] = [await connect(t, url, "aki"), await connect(t, url, "bo")];
  const page = await openAs(t, url, aki.welcome, { viewport: { width: 1920, height: 1080 } });
  await page.clock.install();
  await page.goto(`${url}?#wall`);
  let resolve;
  const hasSeventeen = new Promise((done) => (resolve = done));
  await intercept(page, {
    down(message, send) {
      send(message);
      if (message.rooms?.filter(({ status }) => status === "playing").length === 17) resolve();
    },
  });
  await sees(page, "No game is under way");
  const clock = { initial_ms: 600_000 };
  const start = () => startBetween(aki, bo, { game: "othello", clock });
  const rooms = [];
  for (const [count, least] of [
    [1, 900],
    [4, 440],
    [16, 220],
  ]) {
    while (rooms.length < count) rooms.push(await start());
    await tiles(page, count);
    const boxes = await page
      .locator(".miniature")
      .evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
    const fits = ({ width, right, bottom }) => width >= least && right <= 1920 && bottom <= 1080;
    assert.ok(boxes.every(fits), JSON.stringify(boxes));
  }
  const seventeenth = await aki.request("create", { game: "sevens" });
  await aki.request("start", { room: seventeenth });
  await hasSeventeen;

  await aki.play(rooms[2]);
  await tile(page, rooms[2]).getByRole("img", { name: "black 4" }).waitFor();
  assert.equal(await tile(page, rooms[2]).locator("circle.black").count(), 4);
  assert.match(
    await tile(page, rooms[2]).innerText(),
    /bo\s+to move\s+\d+:\d\d\s+4\s+aki\s+\d+:\d\d/,
  );
  await bo.request("resign", { room: rooms[2] });
  await tile(page, rooms[2]).getByText("aki wins").waitFor();
  const order = () => page.locator(".tile").evaluateAll((all) => all.map((it) => it.dataset.room));
  const before = await order();
  await page.clock.fastForward(8000);
  await tile(page, seventeenth).locator(".miniature").waitFor();
  assert.deepEqual(await order(), before.with(before.indexOf(rooms[2]), seventeenth));
  assert.equal(await page.locator("[data-card]").count(), 0);
  assert.equal((await aki.until(rooms[0], () => true)).spectators, 0);
});

test("the lobby's live boards follow their games, and are let go on leaving", async (t) => {
  const { url } = await startServer(t);
  const [aki, bo] = [await connect(t, url, "aki"), await connect(t, url, "bo")];
  const rooms = [];
  while (rooms.length < 5) rooms.push(await startBetween(aki, bo, { game: "gomoku" }));
  const page = await openPage(t, url, PHONE);
  const followed = new Set();
  await intercept(page, {
    up(request, send) {
      if (request.type === "preview") followed.add(request.room);
      if (request.type === "unfollow") followed.delete(request.room);
      send(request);
    },
  });
  await tiles(page, 4);
  const [room] = followed;
  await aki.play(room, "h8");
  await tile(page, room).locator("circle.black").waitFor();
  await tile(page, room).getByRole("link").click();
  await plies(page, 1);
  assert.equal(followed.size, 0);
  await page.goBack();
  await follow(page, "All boards");
  await tiles(page, 5);
});
