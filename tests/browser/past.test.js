// History, replay, review, hints and records.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  PHONE,
  assertAccessible,
  cell,
  follow,
  plies,
  press,
  resign,
  sees,
  startGame,
  visitor,
} from "./rig/browser.js";
import { startServer } from "./rig/programs.js";

/** At the twelfth move white overlooks a five, and loses. */
const BLUNDERED = "h8 g8 i8 a1 j8 a2 c12 a3 m13 a4 k8 o1 l8";

test("a game goes from the history through a replay to a file, and back", async (t) => {
  const { url } = await startServer(t, ["--server-password", "合言葉"]);
  const page = await visitor(t, url, PHONE);
  await page.getByLabel("Password").fill("合言葉");
  await page.keyboard.press("Enter");
  await startGame(page, "Othello", "easy");
  await press(page, "Hint");
  await sees(page, "Hint: ");
  assert.equal(await page.locator('.better[aria-disabled="false"]').count(), 1);
  await cell(page, "f5").click();
  await plies(page, 2);
  assert.equal(await page.locator(".better").count(), 0);
  await resign(page);
  await follow(page, "Lobby");
  await follow(page, "Your games");
  await sees(page, "Lost · Bot 1 (easy)");
  await assertAccessible(page);

  await follow(page, "Replay");
  await sees(page, "Move 0 of 2");
  assert.equal(await cell(page, "f5").getAttribute("aria-label"), "f5, empty");
  await press(page, "One move on");
  await page.reload();
  await sees(page, "Move 1 of 2");
  assert.match(await cell(page, "f5").getAttribute("aria-label"), /^f5, black/);
  await page.keyboard.press("ArrowRight");
  await sees(page, "Bot 1 wins");
  await assertAccessible(page);

  await press(page, "Export");
  const [saved] = await Promise.all([page.waitForEvent("download"), press(page, "SGF")]);
  assert.match(saved.suggestedFilename(), /^\w{8}\.sgf$/);
  assert.match(readFileSync(await saved.path(), "utf8"), /RE\[W\+R\]\n;B\[fe\];W\[fd\]/);
  await page.goto(`${url}#import`);
  await page.getByLabel("Choose a file").setInputFiles(await saved.path());
  await press(page, "To the end");
  await sees(page, "By resignation.");
});

test("a pasted game is reviewed, and played on from before its blunder", async (t) => {
  const page = await visitor(t, `${(await startServer(t)).url}#import`);
  await press(page, "Import");
  await sees(page, "No game was found.");
  await page.getByLabel("Or paste").fill(`f5 f5 d6\n\n${BLUNDERED}`);
  await press(page, "Import");
  await sees(page, "Game 1 is skipped. Move 2, f5, cannot be played.");
  await assertAccessible(page);
  await follow(page, "Replay");
  await press(page, "Find the mistakes");
  await sees(page, "% for Player 1");
  await page.locator(".moves .blunder", { hasText: "o1" }).click();
  await sees(page, "A blunder. Better was");
  assert.match(await page.locator(".better").getAttribute("data-cell"), /^a5$/);
  await assertAccessible(page);

  await press(page, "One move back");
  await press(page, "Play from here");
  await press(page, "Start");
  await sees(page, "Your turn");
  await plies(page, 11);
});

test("a replay of sevens opens every hand, and a game under way has none", async (t) => {
  const { url } = await startServer(t);
  const page = await visitor(t, url);
  await startGame(page, "Sevens");
  await sees(page, "Your turn");
  const nosy = await visitor(t, page.url().replace("/r/", "/#replay/"));
  await sees(nosy, "No finished game has that code.");
  await resign(page);
  await follow(page, "Replay");
  await sees(page, "Move 0 of");
  assert.equal(await page.locator(".hands svg").count(), 48);
  await press(page, "To the end");
  assert.ok((await page.locator(".hands svg").count()) < 37);
  await assertAccessible(page);
});
