// Invitations, from the form to the game.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, cell, follow, plies, press, sees, startGame } from "./harness/browser.js";
import { connect, goHome, hasTitle, invite, openAs } from "./harness/people.js";
import { startServer } from "./harness/programs.js";

const inTray = (page, text) => page.locator(".tray").getByText(text);

test("an invitation arrives in a game, outlasts a restart, and calls its sender back", async (t) => {
  const server = await startServer(t);
  const [aki, bo] = [await openAs(t, server.url, "aki", PHONE), await openAs(t, server.url, "bo")];
  await startGame(bo, "Othello");
  await cell(bo, "f5").focus();
  await invite(aki, "Gomoku", ["bo"], "renju", "5+3");
  await sees(aki, "The invitation lapses on");
  await sees(aki, "renju · 5+3 · private");
  await inTray(bo, "aki invites you to Gomoku").waitFor();
  await inTray(bo, "renju · 5+3").waitFor();
  await bo.keyboard.press("Enter");
  await plies(bo, 2);

  await goHome(aki);
  await sees(aki, "Waiting for an answer");
  await server.kill();
  await sees(aki, "Reconnecting");
  await server.start();
  await bo.goto(`${server.url}#leaders`);
  await hasTitle(bo, "● aki invites you to Gomoku · Parlor");
  await sees(bo, "Leaders");
  await bo.keyboard.press("i");
  await bo.locator(".tray:focus:not([aria-disabled])").waitFor();
  for (const key of ["Tab", "Tab", "Tab", "Enter"]) await bo.keyboard.press(key);
  await bo.locator(".seats li", { hasText: "aki" }).getByText("expected").waitFor();
  await inTray(aki, "Everybody is here. Gomoku is waiting for you.").waitFor();
  await press(aki, "Go to the game");
  await sees(aki, "Your turn");
  await sees(bo, "aki to move");
  for (const page of [aki, bo]) assert.equal(await page.locator(".tray-toggle").isVisible(), false);
});

test("on a small screen an invitation keeps off the game, and its sender is told of the start", async (t) => {
  const { url } = await startServer(t);
  const small = { ...PHONE, viewport: { width: 360, height: 600 } };
  const [aki, bo] = [await openAs(t, url, "aki"), await openAs(t, url, "bo", small)];
  await startGame(bo, "Sevens");
  await invite(aki, "Othello", ["bo"]);
  await aki.locator(".waiting").waitFor();
  await goHome(aki);
  await sees(bo, "aki invites you to Othello");
  assert.equal(await bo.locator(".tray").isVisible(), false);
  await press(bo, "Invitations: 1");
  await press(bo, "Accept");
  await bo.locator(".seat-panel", { hasText: "aki" }).getByText("expected").waitFor();
  await inTray(aki, "Your game of Othello has begun.").waitFor();
  await press(aki, "Go to the game");
  await cell(aki, "f5").click();
  await plies(bo, 1);
});

test("of a table's invitations one is accepted, one declined and one withdrawn", async (t) => {
  const { url } = await startServer(t);
  const [aki, bo, cy] = await Promise.all(["aki", "bo", "cy"].map((name) => openAs(t, url, name)));
  const di = await connect(t, url, "di");
  await invite(aki, "Sevens", ["bo", "cy", "nobody"]);
  await aki.locator("dialog .error", { hasText: "nobody" }).waitFor();
  await aki.getByLabel("Person 3 to invite").fill("aki");
  await press(aki, "Start");
  await aki.locator("dialog .error", { hasText: "yourself" }).waitFor();
  await aki.getByLabel("Person 3 to invite").fill("di");
  await press(aki, "Start");
  await aki.locator(".waiting").waitFor();

  // Opening the room, and leaving it again, is no answer.
  await bo.goto(aki.url());
  await sees(bo, "You are invited");
  await goHome(bo);
  await inTray(bo, "aki invites you to Sevens").waitFor();
  await bo.goBack();
  await bo.locator(".waiting").getByRole("button", { name: "Accept" }).click();
  await bo.locator(".seats").getByText("you", { exact: true }).waitFor();
  await di.request("decline", { room: aki.url().split("/").at(-1), kind: "invitation" });
  await sees(aki, "Declined: di.");
  await inTray(cy, "aki invites you to Sevens").waitFor();
  await press(aki, "Withdraw the invitation");
  await cy.locator(".tray").waitFor({ state: "hidden" });
  await press(aki, "easy");
  await bo.locator(".hand [data-card]").first().waitFor();
});

test("an invitation is declined from the tray, and another lapses", async (t) => {
  const { url } = await startServer(t, ["--lapse-after", "3s"]);
  const [aki, bo] = [await openAs(t, url, "aki"), await openAs(t, url, "bo", PHONE)];
  await invite(aki, "Othello", ["bo"]);
  await aki.locator(".waiting").waitFor();
  await goHome(aki);
  await press(bo, "Decline");
  await inTray(aki, "Your invitation to bo was not accepted.").waitFor();
  await press(aki, "Close");

  await invite(aki, "Gomoku", ["bo"]);
  await inTray(bo, "aki invites you to Gomoku").waitFor();
  await sees(aki, "An invitation has lapsed with no answer.");
  await bo.locator(".tray").waitFor({ state: "hidden" });
  await follow(bo, "Everybody online");
  await hasTitle(bo, "Parlor");
});
