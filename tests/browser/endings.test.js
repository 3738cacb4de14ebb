// Leaving a game, its end, and what follows.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PASSWORD, isCalled, openAccount, submit, useIdentityMenu } from "./harness/accounts.js";
import {
  cell,
  firstPlayable,
  follow,
  openPage,
  pair,
  playOut,
  plies,
  press,
  resign,
  sees,
  startGame,
} from "./harness/browser.js";
import { startServer } from "./harness/programs.js";

const chosenSeat = (page) => page.locator("[name=seat]:checked + span").textContent();

async function place(page, points) {
  for (const point of points.split(" ")) {
    const ply = await page.locator(".moves li").count();
    await cell(page, point).click();
    await plies(page, ply + 1);
  }
}

test("one who resigns at sevens is free, and everybody is told why they are last", async (t) => {
  const { url } = await startServer(t);
  const [host, aki] = [await openPage(t, url), await openAccount(t, url, "aki")];
  await startGame(host, "Sevens", "People");
  await aki.goto(host.url());
  await press(aki, "Take a seat");
  await sees(host, "aki");
  await press(host, "easy");
  await resign(aki);
  await sees(host, "aki resigns, and a bot plays out the hand.");
  await sees(aki, "You are free to go.");
  await follow(aki, "Lobby");
  await sees(aki, "Start a game");
  assert.equal(await aki.getByRole("link", { name: "Resume" }).count(), 0);
  await useIdentityMenu(aki, "Delete account");
  await submit(aki, { Password: PASSWORD });
  await isCalled(aki, "Guest");

  await playOut(host, () => firstPlayable(host).click());
  await sees(host, "Ranked last for resigning");
  await host.locator(".seat-panel", { hasText: "resigned" }).getByText("#4").waitFor();
});

test("an idle player is told that a move is what brings them back", async (t) => {
  const { url } = await startServer(t, ["--idle-after", "1s"]);
  const [black, white] = await pair(t, url, "Othello");
  await sees(black, "You count as away until you move.");
  assert.equal(await black.getByText("I'm back").count(), 0);
  await cell(black, "f5").click();
  await plies(white, 1);
  assert.equal(await black.getByText("You count as away").count(), 0);
});

test("a room that the host closes says so", async (t) => {
  const server = await startServer(t);
  const [black] = await pair(t, server.url, "Othello");
  server.admin("close", black.url().split("/").at(-1));
  await sees(black, "The host closed the room.");
});

test("two at one screen take back the first move, agree a draw, and say who resigns", async (t) => {
  const page = await openPage(t, (await startServer(t)).url);
  await startGame(page, "Othello", "This screen");
  await cell(page, "f5").click();
  await plies(page, 1);
  await press(page, "Take back");
  await plies(page, 0);
  await press(page, "Offer draw");
  await press(page, "Decline");
  await place(page, "d3");

  const white = await page.locator(".seat-panel.to-move strong").textContent();
  await press(page, "Resign");
  await page.getByRole("button", { name: "(black)" }).click();
  await sees(page, `${white} wins`);
  await press(page, "Rematch");
  await plies(page, 0);
  await press(page, "Offer draw");
  await press(page, "Accept");
  await sees(page, "By agreement.");
});

test("a rematch keeps the chat and a half-typed line, and says when nobody is left", async (t) => {
  const [black, white] = await pair(t, (await startServer(t)).url, "Othello");
  await white.getByLabel("Say something").fill("good game");
  await press(white, "Send");
  await resign(black);
  await press(black, "Rematch");
  await black.getByLabel("Say something").fill("half a");
  await press(white, "Accept");
  await sees(white, "Your turn");
  await sees(black, "to move");
  await black.keyboard.type(" line");
  await black.keyboard.press("Enter");
  await sees(white, "half a line");
  await sees(black, "good game");

  await resign(black);
  await press(black, "Rematch");
  await follow(white, "Lobby");
  await sees(black, "Nobody is left for a rematch.");
});

test("playing on from one's own mistake starts before it, with one's own colour", async (t) => {
  const [first, second] = await pair(t, (await startServer(t)).url, "Gomoku", ["swap2"]);
  await place(first, "h8 g8 i8");
  await press(second, "Take black");
  // The first seat, as white, overlooks a five with o1.
  for (const [ply, point] of "a1 j8 a2 c12 a3 m13 a4 k8 o1 l8".split(" ").entries()) {
    const mover = ply % 2 ? second : first;
    await sees(mover, "Your turn");
    await place(mover, point);
  }
  await follow(first, "Replay");
  await press(first, "Find the mistakes");
  await first.locator(".moves .blunder", { hasText: "o1" }).click();
  await press(first, "Play from here");
  assert.equal(await chosenSeat(first), "First (white)");
  await press(first, "Start");
  await sees(first, "Your turn");
  await cell(first, "a5").click();
  await sees(first, "You win");
});

test("the form names no colour for a seat whose colour is chosen in play", async (t) => {
  const page = await openPage(t, (await startServer(t)).url);
  await page.locator(".game-card", { hasText: "Gomoku" }).click();
  assert.equal(await chosenSeat(page), "First (black)");
  await page.getByLabel("swap2").check();
  assert.equal(await chosenSeat(page), "First");
});
