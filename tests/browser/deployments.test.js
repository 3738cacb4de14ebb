// The page where servers restart, proxies add prefixes, and browsers lack things.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";

import {
  cell,
  firstPlayable,
  pair,
  playOut,
  plies,
  press,
  sees,
  startGame,
  openPage,
} from "./harness/browser.js";
import { parlor, startServer } from "./harness/programs.js";

test("a game goes on after the server is killed, with a move made meanwhile", async (t) => {
  const server = await startServer(t);
  const [black, white] = await pair(t, server.url, "Othello");
  await black.getByLabel("Say something").fill("said once");
  await press(black, "Send");
  await cell(black, "f5").click();
  await sees(white, "Your turn");
  await server.kill();
  await sees(white, "Reconnecting");
  await cell(white, "d6").click();
  await server.start();
  await plies(black, 2);
  await cell(black, "c3").click();
  await plies(white, 3);
  assert.equal(await white.getByText("said once").count(), 1);
  assert.equal(await white.getByText("Reconnecting").count(), 0);
});

test("a pasted invite link opens its room, on this server or another", async (t) => {
  const [here, there] = [await startServer(t), await startServer(t)];
  for (const server of [here, there]) {
    const host = await openPage(t, server.url);
    await startGame(host, "Othello", "People");
    await host.waitForURL(/\/r\//);
    const guest = await openPage(t, here.url, { otherUrl: server.url });
    await guest.getByLabel("Room code").fill(` ${host.url()}?from=mail `);
    await guest.keyboard.press("Enter");
    await guest.waitForURL(host.url());
    await sees(guest, "Othello");
  }
});

test("on plain HTTP, the link is copied and the deal is left to parlor verify", async (t) => {
  const prepare = () => {
    delete Crypto.prototype.randomUUID;
    delete Crypto.prototype.subtle;
    delete Navigator.prototype.clipboard;
    delete Navigator.prototype.wakeLock;
  };
  const page = await openPage(t, (await startServer(t)).url, { prepare });
  await startGame(page, "Sevens", "People");
  assert.equal(
    await page.evaluate(() => crypto.randomUUID ?? crypto.subtle ?? navigator.clipboard),
    undefined,
  );
  await press(page, "Copy");
  await sees(page, "The link is copied.");
  await page.locator(".waiting .row button:visible").first().click();
  await playOut(page, () => firstPlayable(page).click());

  const command = await page.locator(".deal-check code").textContent();
  const { code, output } = await parlor(t, command.split(" ").slice(1));
  assert.equal(code, 0);
  assert.match(output, /^Proven/m);
});

test("a deal that differs from the one committed to is called out", async (t) => {
  const page = await openPage(t, (await startServer(t)).url);
  await page.routeWebSocket(/ws$/, (socket) => {
    socket
      .connectToServer()
      .onMessage((frame) => socket.send(frame.replace(/"seed":"\w{8}/, '"seed":"00000000')));
  });
  await page.reload();
  await startGame(page, "Sevens");
  await playOut(page, () => firstPlayable(page).click());
  await sees(page, "The deal does not match");
});

test("with storage blocked, a reload comes back to the seat", async (t) => {
  const prepare = () => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("denied", "SecurityError");
        },
      });
    }
  };
  const page = await openPage(t, (await startServer(t)).url, { prepare });
  await startGame(page, "Othello");
  await page.reload();
  await sees(page, "Your turn");
});

test("two tabs share a seat, and closing one leaves the other in it", async (t) => {
  const first = await openPage(t, (await startServer(t)).url);
  await startGame(first, "Gomoku");
  const second = await first.context().newPage();
  await second.goto(first.url());
  await sees(second, "Your turn");
  await cell(first, "a1").click();
  await plies(second, 2);
  await first.close();
  await cell(second, "o15").click();
  await plies(second, 4);
});

test("everything works under a proxy's path prefix", async (t) => {
  const server = new URL((await startServer(t)).url);
  const proxy = createServer((browser) => {
    const upstream = connect(server.port, server.hostname);
    const strip = (_, prefix) => (prefix ? "GET /" : "GET /outside-the-prefix/");
    browser.on("data", (bytes) =>
      upstream.write(bytes.toString("latin1").replace(/^GET \/(club\/games\/)?/, strip), "latin1"),
    );
    upstream.pipe(browser);
    for (const end of [browser, upstream])
      end.on("error", () => {}).on("close", () => browser.destroy() && upstream.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  const url = `http://127.0.0.1:${proxy.address().port}/club/games/`;
  const [black, white] = await pair(t, url, "Othello");
  await cell(black, "f5").click();
  await plies(white, 1);
  assert.ok(white.url().startsWith(`${url}r/`));
});
