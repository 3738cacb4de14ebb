// An import's warnings, a replay's times, and all of a player's games in one file.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { openAccount } from "./harness/accounts.js";
import {
  PHONE,
  assertAccessible,
  follow,
  openPage,
  press,
  resign,
  sees,
  startGame,
} from "./harness/browser.js";
import { startServer } from "./harness/programs.js";

const TIMED =
  "(;GM[Othello]DT[2024.03.09_20:13:30.UTC]PB[Ann]PW[Bo]RE[+12.000:s]TI[05:00/02]TY[8]" +
  "BO[8 ---------------------------O*------*O--------------------------- *]" +
  "B[f5//2.4]W[d6//75]B[c3//1];)";

test("an import shows its warnings, and its replay the date and the times", async (t) => {
  const { url } = await startServer(t);
  const page = await openPage(t, `${url}#import`, PHONE);
  const upload = async (content) => {
    await page.goto(`${url}#import`);
    const file = { name: "games.lib", mimeType: "text/plain", buffer: Buffer.from(content) };
    await page.getByLabel("Choose a file").setInputFiles(file);
  };
  await upload("f5d6\n\nf5d6a1");
  await page.locator("li", { hasText: "#2" }).getByText("The last move, a1,").waitFor();
  await assertAccessible(page);

  await upload(readFileSync("server/src/records/tests/samples/pgn-sjis.pgn"));
  await page.locator(".banner", { hasText: "Shift_JIS" }).waitFor();
  await assertAccessible(page);

  await upload(TIMED);
  await sees(page, /5\+2 · .*Mar\s(9|10),\s2024/);
  await press(page, "d6");
  await sees(page, "Move 2 of 3 · 1:15");
  assert.deepEqual(await page.locator(".clock").allTextContents(), ["5:00", "3:47"]);
  await press(page, "To the end");
  await sees(page, "Ann wins");
  await sees(page, "By agreement.");

  await upload(Buffer.alloc(8 << 20, " "));
  await sees(page, "max-import-size");
});

test("all of a player's games come in one file, from the history or a profile", async (t) => {
  const { url } = await startServer(t);
  const page = await openAccount(t, url, "aki");
  await startGame(page, "Othello", "easy");
  await resign(page);
  await follow(page, "Lobby");
  await follow(page, "Your games");
  const save = async (format) => {
    const [saved] = await Promise.all([page.waitForEvent("download"), press(page, format)]);
    return [saved.suggestedFilename(), readFileSync(await saved.path(), "utf8")].join(" ");
  };
  await press(page, "Export all");
  await press(page, "PSQ (Gomoku)");
  await sees(page, "There are no games for that file.");
  await assertAccessible(page);
  assert.match(await save("GGF (Othello)"), /^games\.ggf .*PB\[aki\]/);

  await page.goto(`${url}#player/aki`);
  await page.getByRole("heading", { name: "aki" }).waitFor();
  await press(page, "Export all");
  assert.match(await save("JSON (Every game)"), /^aki\.json \{/);
});
