// Tournaments, for those who play in them and those who watch.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { openAccount } from "./harness/accounts.js";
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
import { goHome, openAs } from "./harness/people.js";
import { startServer } from "./harness/programs.js";
import {
  answer,
  arrange,
  createTournament,
  hasPoints,
  hasResults,
  hasTexts,
} from "./harness/tournaments.js";

const isAtTable = (page, board) => page.locator(".table").getByText(board).waitFor();

test("an evening with people, real boards, a bot, a latecomer, a wrong result and a restart", async (t) => {
  const server = await startServer(t);
  const director = await openAs(t, server.url, "director");
  await press(director, "New tournament");
  await director.getByLabel("Name", { exact: true }).fill("Club night");
  await director.getByLabel("Rounds", { exact: true }).fill("2");
  await press(director, "Create");
  await press(director, "Share");
  await director.getByRole("img", { name: "QR code" }).locator("path").waitFor();
  const link = await director.getByLabel("Invite link").inputValue();
  await director.keyboard.press("Escape");

  const aki = await openAs(t, server.url, "aki");
  await follow(aki, "Open: Club night");
  await press(aki, "Enter the tournament");
  await sees(aki, "You have entered");
  await goHome(aki);
  const bo = await openPage(t, link, PHONE);
  await bo.getByLabel("Your name", { exact: true }).fill("bo");
  await press(bo, "Enter the tournament");
  await director.getByLabel("On real boards").focus();
  for (const text of ["Chloé", "di\neve"]) {
    await director.keyboard.insertText(text);
    await director.keyboard.press("Enter");
  }
  await director.getByLabel("Bot level").selectOption("easy");
  await press(director, "Add a bot");
  await sees(director, "6 entrants");
  const projector = await openPage(t, `${link}#projector`);

  await press(director, "Pair round 1");
  await arrange(director, "aki", "bo", "Chloé", "di", "eve", "Bot 1");
  await press(director, "Start round 1");
  for (const page of [aki, bo]) await isAtTable(page, "Round 1, board 1");
  await hasTexts(aki, ".prompt > .row > *", ["Offer draw", "Resign"]);
  await cell(aki, "f5").click();
  await plies(bo, 1);
  await projector.locator(".tile .newest").waitFor();
  await resign(bo);
  await press(aki, "Stay here");

  await press(director, "Enter results");
  await director.keyboard.type("40\n");
  await press(director, "Seat link: eve");
  const tablet = await openPage(t, await director.getByLabel("Invite link").inputValue());
  await director.keyboard.press("Escape");
  await cell(tablet, "f5").click();
  await plies(tablet, 2);
  await resign(tablet);
  await hasResults(projector, "64–0", "40–24", "0–64");
  await hasPoints(projector, "Chloé", 1);
  await sees(bo, "Your rank:");
  await sees(aki, "You win");

  await server.kill();
  await sees(director, "Reconnecting");
  await server.start();
  const fay = await openAs(t, link, "fay");
  await press(fay, "Enter the tournament");
  await sees(director, "7 entrants");
  await press(director, "Edit: Round 1, board 2");
  await director.keyboard.type("24-40\n");
  await hasPoints(projector, "Chloé", 0);
  await press(director, "Edit: Bot 1");
  await answer(director, "Withdraw them");
  await sees(projector, "withdrawn");
  await bo.reload();

  await press(director, "Pair round 2");
  await arrange(director, "aki", "di", "fay", "bo", "Chloé", "eve");
  await press(director, "Start round 2");
  await sees(aki, "Waiting for di. The director has the link");
  await press(director, "Edit: Round 2, board 1");
  await director.getByLabel("di forfeits").check();
  await answer(director, "Save");
  await sees(director, "This ends the game in its room.");
  await answer(director, "Save");
  await sees(aki, "The director closed the game.");
  await cell(fay, "f5").click();
  await plies(bo, 1);
  await resign(bo);
  await director.getByLabel("Result: Round 2, board 3").fill("=");
  await director.keyboard.press("Enter");
  for (const page of [director, projector, aki])
    await page.locator('.podium [data-rank="1"]', { hasText: "aki" }).waitFor();

  await press(aki, "Log");
  await aki.locator(".log li").first().waitFor();
  await press(aki, "Crosstable");
  await follow(aki, "Round 1 · black · against bo · 64–0");
  await sees(aki, "By resignation.");
  await press(director, "Export");
  await press(director, "Federation's results (ELO)");
  await director.locator("dialog .error", { hasText: "Chloé" }).waitFor();
  const [file] = await Promise.all([
    director.waitForEvent("download"),
    press(director, "Standings (CSV)"),
  ]);
  assert.match(readFileSync(await file.path(), "utf8"), /Chloé/);
});

test("a seat's link keeps the entrant's name, outlasts a reload, and is shown to no projector", async (t) => {
  const { url } = await startServer(t);
  const event = await createTournament(t, url, {}, ["eve"]);
  const aki = await event.enter("aki");
  await event.start(["eve", "aki"]);
  const director = await event.openAsDirector();
  await press(director, "Seat link: eve");
  const link = await director.getByLabel("Invite link").inputValue();
  await director.goto(`${event.link}#projector`);
  await director.locator(".projector .side").first().waitFor();
  assert.equal(await director.locator(".pairings button:not(.name), .director").count(), 0);

  const { room } = (await event.fetch()).rounds[0][0];
  const tablet = await openAs(t, `${url}r/${room}#key=wrong`, "helper");
  await tablet.locator(".toast:not(:empty)").waitFor();
  await tablet.goto(link);
  await sees(tablet, "Waiting for aki.");
  assert.equal(tablet.url(), `${url}r/${room}`);
  await aki.request("join", { room });
  await isAtTable(tablet, "Round 1, board 1");
  await tablet.reload();
  await cell(tablet, "f5").click();
  await aki.play(room);
  await plies(tablet, 2);
  await hasTexts(tablet, ".occupant strong", ["eve", "aki"]);
  await hasTexts(tablet, ".occupant button", ["aki"]);
  await follow(tablet, "Club night");
  await sees(tablet, "Round 1 of 2");
});

test("nobody is taken from another game, from typing, or from a projector", async (t) => {
  const { url } = await startServer(t);
  const event = await createTournament(t, url);
  const players = [];
  for (const name of ["aki", "bo", "cy", "di"]) players.push(await event.enter(name));
  const aki = await openAs(t, url, players[0].welcome);
  await startGame(aki, "Gomoku");
  const bo = await openAs(t, event.link, players[1].welcome);
  await bo.getByLabel("Say something").fill("good lu");
  const cy = await openAs(t, `${event.link}#projector`, players[2].welcome);
  await event.start(["aki", "bo"], ["cy", "di"]);

  await bo.locator(".tray").getByText("your game in round 1 is waiting").waitFor();
  await sees(bo, "white · against aki");
  await bo.keyboard.type("ck\n");
  await sees(bo, "Waiting for aki.");
  await sees(cy, "good luck");
  await cy.reload();
  const di = await openAs(t, url, players[3].welcome);
  await sees(di, "Waiting for cy. Whoever has not come 2 minutes after");
  await cy.locator(".projector .tile").first().waitFor();
  await aki.locator(".tray-toggle").waitFor();
  await resign(aki);
  await isAtTable(aki, "Round 1, board 1");
});

test("a director who plays stays to hand out seat links, and goes by the button", async (t) => {
  const { url } = await startServer(t);
  const event = await createTournament(t, url, {}, ["eve"]);
  const page = await event.openAsDirector();
  await press(page, "Enter the tournament");
  await sees(page, "You have entered");
  await event.start(["director", "eve"]);
  await page.locator(".tray").waitFor();
  await press(page, "Later");
  await press(page, "Seat link: eve");
  await page.keyboard.press("Escape");
  await follow(page, "Go to the game");
  await sees(page, "Waiting for eve. The director has the link for a real board's seat.");
});

test("under auto the rounds start by themselves, a no-show forfeits, and a profile has the rank", async (t) => {
  const { url } = await startServer(t);
  const event = await createTournament(t, url, { join_within_ms: 3000 });
  const aki = await openAccount(t, url, "aki");
  await aki.getByLabel("Room code").fill(event.tournament.toLowerCase());
  await aki.keyboard.press("Enter");
  await press(aki, "Enter the tournament");
  await sees(aki, "You have entered");
  await event.enter("bo");
  await event.direct("auto", { auto: { start_ms: Date.now() + 2000, pause_ms: 60_000 } });
  await sees(aki, /Round 1 starts in 0:0\d/);
  await sees(aki, "Waiting for bo. Whoever has not come 0:03 after");
  await sees(aki, "Not everybody came in time.");
  await follow(aki, "Standings");
  await sees(aki, /Round 2 starts in/);
  await event.direct("finish");
  await aki.locator(".podium li").first().waitFor();
  await aki.goto(`${url}#player/aki`);
  await sees(aki, "#1 · Finished");
});

test("sevens seats four, fills a short table with bots, and takes a real table's ranks", async (t) => {
  const { url } = await startServer(t);
  const names = ["bo", "cy", "di", "eve"];
  const event = await createTournament(t, url, { game: "sevens", rounds: 1 }, names);
  const aki = await openAs(t, event.link, (await event.enter("aki")).welcome, PHONE);
  const director = await event.openAsDirector();
  await event.start(names, ["aki", "Bot 1", "Bot 2", "Bot 3"]);
  await director.getByLabel("Result: Round 1, board 1").fill("２ １ ４ ３");
  await director.keyboard.press("Enter");
  await hasPoints(director, "cy", 3);
  await playCard(aki);
  await resign(aki);
  await follow(aki, "Standings");
  await aki.locator('.podium [data-rank="1"]', { hasText: "cy" }).waitFor();
});

test("names that look like markup stay text", async (t) => {
  const { url } = await startServer(t);
  const [title, ...names] = ["<img src=x onerror=alert(1)>", "<b>{name}</b>", '"]__proto__'];
  const event = await createTournament(t, url, { name: title, rounds: 1 }, names);
  const page = await event.openAsDirector();
  await press(page, "Pair round 1");
  await arrange(page, ...names);
  await press(page, "Start round 1");
  await page.getByLabel("Result: Round 1, board 1").fill("33");
  await page.keyboard.press("Enter");
  await hasTexts(page, ".podium strong", names);
  for (const tab of ["Pairings", "Crosstable", "Log"]) await press(page, tab);
  await page.locator(".log").getByText(names[0]).first().waitFor();
  await hasTexts(page, "h1", [title]);
  assert.equal(await page.locator("main img, main b:has-text('name')").count(), 0);
  await goHome(page);
  await sees(page, title);
});
