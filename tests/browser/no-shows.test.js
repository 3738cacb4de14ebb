// A quick match that somebody does not join.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, assertAccessible, follow, intercept, sees, openPage } from "./harness/browser.js";
import { startServer } from "./harness/programs.js";

const RENJU = "#quick/gomoku/variant=renju";

/** Somebody who seeks renju, and whose request to enter the room is held back until `arrive` is called. */
async function latecomer(t, url) {
  const page = await openPage(t, url);
  let arrive;
  const arrival = new Promise((resolve) => (arrive = resolve));
  await intercept(page, {
    async up(request, send) {
      if (request.type === "watch") await arrival;
      send(request);
    },
  });
  await page.goto(url + RENJU);
  return { page, arrive };
}

/** Seeks renju, and gives the code of the room that it waits in. */
async function bePaired(page, url) {
  await page.goto(url + RENJU);
  await page.locator(".waiting .seats").getByText("you", { exact: true }).waitFor();
  return page.url().split("/").at(-1);
}

test("both seek again after a no-show, and the absentee is told of their delay", async (t) => {
  const { url } = await startServer(t, ["--away-after", "4s"]);
  const [aki, ben] = [await openPage(t, url, PHONE), await latecomer(t, url)];
  await bePaired(aki, url);
  await sees(aki, "Your opponent did not come.");
  ben.arrive();
  await sees(ben.page, "You did not join an earlier match, so pairing resumes in 0:0");
  assert.equal(await ben.page.getByText("did not come").count(), 0);
  await sees(ben.page, "resumes in 0:01");
  await aki.locator(".table").waitFor();
  await sees(aki, "renju");
});

test("the search resumes after a reload, and can be cancelled or left by Back", async (t) => {
  const server = await startServer(t);
  const aki = await openPage(t, server.url);
  await latecomer(t, server.url);
  const room = await bePaired(aki, server.url);
  await aki.reload();
  await aki.locator(".waiting").waitFor();
  server.admin("close", room);
  await sees(aki, "Your opponent did not come.");
  await assertAccessible(aki);
  await follow(aki, "Cancel");
  await follow(aki, "Quick match: Othello 5+3");
  await sees(aki, "Looking for an opponent");
  assert.equal(await aki.locator("main").getByText("did not come").count(), 0);
  await aki.evaluate(() => history.go(-3));
  await aki.locator(".game-card").first().waitFor();
});

test("a match that was left by Back, or that had started, is not sought again", async (t) => {
  const server = await startServer(t);
  const aki = await openPage(t, server.url);
  await latecomer(t, server.url);
  const left = await bePaired(aki, server.url);
  await aki.goBack();
  await aki.locator(".game-card").first().waitFor();
  await aki.goForward();
  await aki.locator(".waiting").waitFor();
  server.admin("close", left);
  await sees(aki, "No result");

  const ben = await latecomer(t, server.url);
  const started = await bePaired(aki, server.url);
  ben.arrive();
  await aki.locator(".table").waitFor();
  server.admin("close", started);
  await sees(aki, "No result");
});
