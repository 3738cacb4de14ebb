// Games of days.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, cell, follow, plies, press, sees } from "./harness/browser.js";
import { connect, goHome, hasTitle, openAs, startBetween } from "./harness/people.js";
import { startServer } from "./harness/programs.js";

test("a game of days has nobody away, and keeps its deadline through a restart", async (t) => {
  const server = await startServer(t, ["--away-after", "200ms"]);
  const [aki, bo] = [await openAs(t, server.url, "aki"), await openAs(t, server.url, "bo", PHONE)];
  await aki.locator(".game-card", { hasText: "Othello" }).click();
  for (const choice of ["People", "Days"]) await aki.getByLabel(choice, { exact: true }).check();
  await aki.getByLabel("Time for each move").selectOption("14 days");
  await press(aki, "Start");
  await sees(aki, "This room is kept until");
  await goHome(aki);
  await bo
    .locator("li", { hasText: "14 days a move" })
    .getByRole("button", { name: "Sit" })
    .click();
  await sees(bo, "aki has until");
  await bo.getByRole("timer").getByText("14 days").filter({ visible: true }).waitFor();
  const deadline = (await bo.locator(".status p").innerText()).match(/until (.*), /)[1];

  await hasTitle(aki, "● Your game of Othello has begun. · Parlor");
  await server.kill();
  await server.start();
  await aki.reload();
  await hasTitle(aki, "● Your turn in 1 game · Parlor");
  assert.equal(await aki.locator("main h2").first().innerText(), "Your turn");
  await sees(aki, "14 days left");
  await follow(aki, "Move: Othello");
  await sees(aki, `Move by ${deadline}`);
  await cell(aki, "f5").click();
  await plies(aki, 1);
  await goHome(aki);
  await sees(aki, "Their turn, 14 days left");
  await sees(bo, "Your turn");
  assert.doesNotMatch(await bo.locator("main").innerText(), /away|offline|Claim/);
});

test("the title and a notification tell of each turn, and one key or tap goes to the next", async (t) => {
  const { url } = await startServer(t);
  const [aki, bo] = [await connect(t, url, "aki"), await connect(t, url, "bo")];
  const rooms = [];
  for (const days of [3, 1, 2]) rooms.push(await startBetween(bo, aki, { game: "gomoku", days }));
  // A headless browser shows no notifications, and its pages always have the focus.
  const prepare = `
    document.hasFocus = () => false;
    window.shown = [];
    window.Notification = class {
      static permission = "default";
      static requestPermission = async () => (Notification.permission = "granted");
      constructor(text) { shown.push(Object.assign(this, { text })); }
      close() {}
    };`;
  const page = await openAs(t, url, aki.welcome, { prepare });
  await sees(page, "Their turn, 1 day left");
  await bo.play(rooms[0]);
  await hasTitle(page, "● Your turn in 1 game · Parlor");
  await page.getByLabel("Notify me").check();
  await page.waitForFunction(() => window.shown.length === 1);
  for (const room of rooms.slice(1)) await bo.play(room);
  await hasTitle(page, "● Your turn in 3 games · Parlor");
  const texts = await page.evaluate(() => window.shown.slice(1).map(({ text }) => text));
  assert.deepEqual(texts, Array(2).fill("Your turn against bo · Gomoku"));

  await page.evaluate(() => window.shown[1].onclick());
  await sees(page, "1 day a move");
  await cell(page, "h8").click();
  await sees(page, "Next game (2)");
  await page.keyboard.press("n");
  await page.waitForURL(`**/${rooms[2]}`);
  await cell(page, "h8").click();
  await press(page, "Next game (1)");
  await page.waitForURL(`**/${rooms[0]}`);
  await cell(page, "h8").click();
  await hasTitle(page, "Gomoku · Parlor");
  assert.equal(await page.getByText("Next game").count(), 0);
});
