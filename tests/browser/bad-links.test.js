// Moves and states across a connection that dies, silently or not.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cell, openPage, pair, plies, press, resign, sees } from "./harness/browser.js";
import { startServer } from "./harness/programs.js";

/**
 * Reloads the page over a link that can fail. `silence` swallows all that the open sockets carry,
 * and between `cut` and `mend` no socket opens.
 */
async function failingLink(page) {
  let [sockets, isCut] = [[], false];
  await page.routeWebSocket(/ws$/, (socket) => {
    if (isCut) return socket.close();
    const server = socket.connectToServer();
    socket.onMessage((frame) => sockets.includes(socket) && server.send(frame));
    server.onMessage((frame) => sockets.includes(socket) && socket.send(frame));
    sockets.push(socket);
  });
  await page.reload();
  await page.locator(".table:not(.offline)").waitFor();
  return {
    silence: () => (sockets = []),
    async cut() {
      isCut = true;
      await Promise.all(sockets.splice(0).map((socket) => socket.close()));
      await sees(page, "Reconnecting");
    },
    mend: () => (isCut = false),
  };
}

const pendingCell = (page) => page.locator(".pending").getAttribute("data-cell");

test("a move that has no answer for 3 s is sent again on a new connection", async (t) => {
  const [black, white] = await pair(t, (await startServer(t)).url, "Othello");
  await black.clock.install();
  const link = await failingLink(black);
  await black.clock.pauseAt((await black.evaluate(() => Date.now())) + 5000);
  link.silence();
  await cell(black, "f5").dispatchEvent("click");
  await cell(black, "d3").dispatchEvent("click");
  assert.equal(await pendingCell(black), "f5");
  await black.clock.runFor(3000);
  await plies(white, 1);
  assert.equal(await white.locator(".moves li").textContent(), "f5");
});

test("a resignation that has no answer is reported, and can be made again", async (t) => {
  const [black, white] = await pair(t, (await startServer(t)).url, "Othello");
  const link = await failingLink(black);
  link.silence();
  await resign(black);
  await sees(black, "There is no connection just now.");
  await black.locator(".table:not(.offline)").waitFor();
  await resign(black);
  await sees(white, "You win");
});

test("a move made while reconnecting shows as pending, and can be changed", async (t) => {
  const [black, white] = await pair(t, (await startServer(t)).url, "Othello");
  const link = await failingLink(black);
  await link.cut();
  for (const move of ["f5", "d3"]) {
    await cell(black, move).click();
    await sees(black, `${move} will be sent once you are connected.`);
    assert.equal(await pendingCell(black), move);
  }
  link.mend();
  await plies(black, 1);
  assert.equal(await white.locator(".moves li").textContent(), "d3");
  assert.equal(await black.locator(".pending").count(), 0);
});

test("a pending move is dropped, with a word, if the game has moved on", async (t) => {
  const [black, white] = await pair(t, (await startServer(t)).url, "Othello");
  const link = await failingLink(black);
  const tab = await black.context().newPage();
  await tab.goto(black.url());
  await link.cut();
  await cell(black, "f5").click();
  await cell(tab, "d3").click();
  await cell(white, "c3").click();
  await plies(tab, 2);
  link.mend();
  await sees(black, "Your move was not played");
  assert.deepEqual(await black.locator(".moves li").allTextContents(), ["d3", "c3"]);
});

test("a spectator who missed a takeback is shown the moves that stand", async (t) => {
  const [black, white] = await pair(t, (await startServer(t)).url, "Othello");
  await cell(black, "f5").click();
  const spectator = await openPage(t, black.url());
  const link = await failingLink(spectator);
  await plies(spectator, 1);
  await link.cut();
  await press(black, "Take back");
  await press(white, "Accept");
  await cell(black, "d3").click();
  await plies(black, 1);
  link.mend();
  await spectator.getByLabel("d3, black").waitFor();
  assert.deepEqual(await spectator.locator(".moves li").allTextContents(), ["d3"]);
  assert.match(await spectator.locator("#announcer").textContent(), /taken back.*d3/);
});
