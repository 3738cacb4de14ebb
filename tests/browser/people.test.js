// Who is online, a name's menu, privacy, and quick match's clocks.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PASSWORD } from "./harness/accounts.js";
import { PHONE, follow, press, sees } from "./harness/browser.js";
import { connect, menuOf, openAs, startBetween } from "./harness/people.js";
import { startServer } from "./harness/programs.js";

const GAMES = ["Sevens", "Othello", "Gomoku"];

const listed = (page, name, activity = "") =>
  page.locator(".people li", { hasText: name }).filter({ hasText: activity });

test("the list says who does what, finds those past its end, and can be stayed off", async (t) => {
  const { url } = await startServer(t);
  const [bo, cy, di] = await Promise.all(["bo", "cy", "di"].map((name) => connect(t, url, name)));
  await startBetween(bo, cy, { game: "othello" });
  await di.request("seek", { game: "gomoku" });
  const aki = await openAs(t, url, "aki", PHONE);
  await listed(aki, "di", "waiting").waitFor();
  await listed(aki, "bo", "playing").waitFor();

  await follow(aki, "Everybody online");
  await listed(aki, "aki", "free").waitFor();
  await aki.getByLabel("Keep me off this list").check();
  await listed(aki, "aki").waitFor({ state: "detached" });
  await aki.reload();
  await aki.getByRole("checkbox", { checked: true }).waitFor();

  await Promise.all(Array.from({ length: 100 }, (_, n) => connect(t, url, `member ${n}`)));
  await sees(aki, "These are 100 of 103.");
  assert.equal(await listed(aki, "cy").count(), 0);
  await aki.getByLabel("Search by name").fill("CY");
  await listed(aki, "cy", "playing").waitFor();
  assert.equal(await aki.locator(".people li").count(), 1);
  await aki.getByLabel("Search by name").fill("zed");
  await sees(aki, "Nobody who is online has such a name.");
  await connect(t, url, "zed");
  await listed(aki, "zed").waitFor();
});

test("a name's menu offers what applies, wherever the name is, and a block stops chat", async (t) => {
  const { url } = await startServer(t);
  const [bo, cy] = [await connect(t, url, "bo"), await connect(t, url, "cy")];
  await bo.request("register", { password: PASSWORD });
  const room = await startBetween(bo, cy, { game: "othello" });
  const aki = await openAs(t, url, "aki");
  await listed(aki, "cy", "playing").waitFor();
  assert.deepEqual(await menuOf(aki, ".people", "cy"), [...GAMES, "Watch", "Block"]);
  await aki.keyboard.press("Escape");
  assert.deepEqual(await menuOf(aki, ".rooms", "bo"), [...GAMES, "Watch", "Profile", "Block"]);
  await aki.locator("dialog").getByRole("link", { name: "Watch" }).click();
  await sees(aki, "1 watching: aki");
  assert.deepEqual(await menuOf(aki, ".watchers", "aki"), []);
  await aki.keyboard.press("Escape");

  await cy.request("chat", { room, text: "first" });
  assert.deepEqual(await menuOf(aki, ".chat", "cy"), [...GAMES, "Block"]);
  await press(aki, "Block");
  await sees(aki, "You will get no invitations or chat from cy.");
  await cy.request("chat", { room, text: "second" });
  await bo.request("chat", { room, text: "third" });
  await sees(aki, "third");
  assert.deepEqual(await aki.locator("[role=log] p").allInnerTexts(), ["cy first", "bo third"]);
  assert.deepEqual(await menuOf(aki, ".seat-panel", "cy"), ["Unblock"]);

  await aki.goto(`${url}#people`);
  await press(aki, "Unblock: cy");
  await aki.getByRole("heading", { name: "Blocked" }).waitFor({ state: "detached" });
  await bo.request("privacy", { hidden: true });
  await listed(aki, "bo").waitFor({ state: "detached" });
  await aki.goto(`${url}#player/bo`);
  assert.deepEqual(await menuOf(aki, "h1", "bo"), [...GAMES, "Block"]);
  await press(aki, "Gomoku");
  await press(aki, "Start");
  await aki.locator(".seats li", { hasText: "bo" }).getByText("invited").waitFor();
});

test("quick match shows how many wait for each clock, and pairs those who want the same", async (t) => {
  const { url } = await startServer(t);
  const [aki, bo] = [await openAs(t, url, "aki", PHONE), await openAs(t, url, "bo")];
  await follow(aki, "Quick match: Gomoku 3+2");
  await bo.getByRole("link", { name: "Quick match: Gomoku 3+2 · 1 waiting" }).waitFor();
  await bo.locator(".game-card", { hasText: "Gomoku" }).click();
  await bo.getByLabel("Quick match", { exact: true }).check();
  await press(bo, "Start");
  await aki.getByRole("link", { name: "Quick match: Gomoku 5+3 · 1 waiting" }).waitFor();
  await follow(bo, "Quick match: Gomoku 3+2 · 1 waiting");
  for (const page of [aki, bo])
    await page.locator(".table .room-heading").getByText("3+2").waitFor();
});
