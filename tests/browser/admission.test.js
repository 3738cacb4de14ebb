// The page on a server with a password, a public address, limits and a host who kicks and bans.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, assertAccessible, press, sees, startGame, openPage } from "./harness/browser.js";
import { startParlor, startServer } from "./harness/programs.js";

async function enter(page, password) {
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
}

/** Takes over the page's clock, and counts the sockets that the page opens. */
async function countSockets(page) {
  await page.clock.install();
  await page.addInitScript(() => {
    window.sockets = 0;
    window.WebSocket = new Proxy(WebSocket, {
      construct: (Socket, args) => ++window.sockets && new Socket(...args),
    });
  });
  await page.reload();
  /** Advances the clock, fires `online`, and returns the count so far. */
  return async (ms) => {
    await page.clock.runFor(ms);
    return page.evaluate(() => dispatchEvent(new Event("online")) && window.sockets);
  };
}

test("the password is asked for once, and leads on to the room in the link", async (t) => {
  const { url } = await startServer(t, ["--server-password", "開け sesame"]);
  const page = await openPage(t, `${url}r/Mars`, PHONE);
  await sees(page, "This server has a password");
  assert.equal(await page.locator(".error:visible").count(), 0);
  await enter(page, "barley");
  await page.locator(".error:visible").waitFor();
  await assertAccessible(page);
  await enter(page, "開け sesame");
  await press(page, "Take a seat");
  await page.reload();
  await page.getByLabel("Invite link").waitFor();
});

test("a password that changes during a game is asked for, and the seat is kept", async (t) => {
  const flags = ["--server-password", "old"];
  const server = await startServer(t, flags);
  const page = await openPage(t, server.url);
  await enter(page, "old");
  await startGame(page, "Othello");
  await server.kill();
  flags[1] = "new";
  await server.start();
  await enter(page, "new");
  await sees(page, "Your turn");
});

test("invitations begin with the public address", async (t) => {
  const { url } = await startServer(t, ["--public-url", "https://club.example/games/"]);
  const page = await openPage(t, url);
  await startGame(page, "Othello", "People");
  const link = await page.getByLabel("Invite link").inputValue();
  assert.match(link, /^https:\/\/club\.example\/games\/r\/\w{8}$/);
});

test("a hello that is told to wait says so, and waits", async (t) => {
  const page = await openPage(t, (await startServer(t)).url);
  let isBusy = true;
  await page.routeWebSocket(/ws$/, (socket) => {
    if (!isBusy) return socket.connectToServer();
    socket.onMessage((hello) => {
      const refusal = { type: "error", code: "rate_limited", key: "test", message: "Not so fast." };
      socket.send(JSON.stringify({ ...refusal, id: JSON.parse(hello).id, retry_ms: 600_000 }));
    });
  });
  const socketsAfter = await countSockets(page);
  await sees(page, "Not so fast.");
  isBusy = false;
  assert.equal(await socketsAfter(500_000), 1);
  assert.equal(await socketsAfter(101_000), 2);
  await sees(page, "Start a game");
});

test("a kicked page stays away until it is reloaded, and a banned one after that too", async (t) => {
  const server = await startServer(t);
  const page = await openPage(t, server.url);
  const socketsAfter = await countSockets(page);
  await startGame(page, "Othello");
  const [, player] = server.admin("players").match(/\n(\S+)/);

  server.admin("kick", player);
  await sees(page, "The host has disconnected you.");
  assert.equal(await socketsAfter(600_000), 1);
  await page.reload();
  await sees(page, "Your turn");

  server.admin("ban", player);
  await sees(page, "The host has banned you");
  await page.reload();
  await sees(page, "The host has banned you");
  assert.equal(await socketsAfter(600_000), 1);
});

test("the terminal client ends at a kick or a ban, and says why", async (t) => {
  const server = await startServer(t);
  for (const [command, name, why] of [
    ["kick", "aki", /The host has disconnected you/],
    ["ban", "ben", /The host has banned you/],
  ]) {
    const terminal = startParlor(t, ["watch", `${server.url}r/Mars`, "--name", name]);
    await terminal.prints("Mars");
    server.admin(command, name);
    const { code, output, errors } = await terminal.ended;
    assert.notEqual(code, 0);
    assert.match(errors, why);
    assert.doesNotMatch(output, /Reconnecting/);
  }
});
