// Who this browser is, as names change, people sign in and out, and tabs open.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  PASSWORD,
  isCalled,
  openAccount,
  register,
  signIn,
  submit,
  useIdentityMenu,
} from "./harness/accounts.js";
import {
  cell,
  follow,
  intercept,
  openPage,
  pair,
  plies,
  press,
  resign,
  sees,
  startGame,
} from "./harness/browser.js";
import { startServer } from "./harness/programs.js";

const ownName = (page) => page.locator(".player-name:visible").textContent();

test("a guest who changes their name keeps their seat, their games and their mute", async (t) => {
  const server = await startServer(t);
  const [black, white] = await pair(t, server.url, "Othello");
  const tab = await black.context().newPage();
  await tab.goto(server.url);
  server.admin("mute", await ownName(tab));
  await black.locator(".player-name").click();
  await submit(black, { "Your name": "aki" });
  await sees(white, "aki to move");
  await isCalled(tab, "aki");

  await black.reload();
  await cell(black, "f5").click();
  await plies(white, 1);
  await black.getByLabel("Say something").fill("hello");
  await press(black, "Send");
  await sees(black, "The host has muted you.");
  await resign(white);
  await follow(tab, "Your games");
  await sees(tab, "Won");
});

test("a password under a new name keeps the seat, and signing out frees it", async (t) => {
  const { url } = await startServer(t);
  const host = await openPage(t, url);
  await startGame(host, "Sevens", "People");
  const visitor = await openPage(t, host.url());
  await register(host, "aki");
  await visitor.locator(".seats").getByText("aki").waitFor();
  await host.locator(".seats li", { hasText: "aki" }).getByText("you").waitFor();
  await useIdentityMenu(host, "Sign out");
  await visitor.locator(".seats").getByText("aki").waitFor({ state: "detached" });
  // The page reloads, and closing it meanwhile can hang the browser's driver.
  await isCalled(host, "Guest");
});

test("signing in asks first if it would leave a seat behind", async (t) => {
  const { url } = await startServer(t);
  await openAccount(t, url, "aki");
  const page = await openPage(t, url);
  await startGame(page, "Othello", "People");
  const guest = await ownName(page);
  await signIn(page, "aki");
  await sees(page, `${guest} has 1 seat, which will not come with you.`);
  await press(page, "Cancel");
  assert.equal(await ownName(page), guest);
  await page.locator(".seats").getByText("you").waitFor();

  await page.getByLabel("Password", { exact: true }).press("Enter");
  await press(page, "Go on");
  await isCalled(page, "aki");
  await page.locator(".seats").getByText(guest).waitFor({ state: "detached" });
});

test("a sign-in says when it cannot be sent, and closing its dialog cancels it", async (t) => {
  const server = await startServer(t);
  await openAccount(t, server.url, "aki");
  const page = await openPage(t, server.url);
  let onHello;
  const hello = new Promise((resolve) => (onHello = resolve));
  await intercept(page, {
    up: (message, send) => (message.password ? onHello(() => send(message)) : send(message)),
  });
  const guest = await ownName(page);

  await signIn(page, "aki");
  const release = await hello;
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  release();

  await server.kill();
  await sees(page, "Reconnecting");
  await signIn(page, "aki");
  await sees(page, "There is no connection just now.");
  await page.keyboard.press("Escape");
  await server.start();
  await page.getByText("Reconnecting").waitFor({ state: "detached" });
  await startGame(page, "Othello");
  await page.reload();
  assert.equal(await ownName(page), guest);
});

test("a refused sign-in leaves the focus in the password", async (t) => {
  const page = await openPage(t, (await startServer(t)).url);
  await useIdentityMenu(page, "Sign in");
  await page.getByLabel("Your name", { exact: true }).fill("nobody");
  await page.getByLabel("Password", { exact: true }).fill("a wild guess");
  await page.locator("dialog").getByRole("button", { name: "Sign in" }).press("Enter");
  await sees(page, "No account is called nobody.");
  assert.equal(await page.locator(":focus").getAttribute("type"), "password");
});

test("a device whose account was deleted elsewhere says that the sign-in has ended", async (t) => {
  const { url } = await startServer(t);
  const [desktop, phone] = [await openAccount(t, url, "aki"), await openPage(t, url)];
  await signIn(phone, "aki");
  await isCalled(phone, "aki");
  await phone.goto("about:blank");
  await useIdentityMenu(desktop, "Delete account");
  await submit(desktop, { Password: PASSWORD });
  await isCalled(desktop, "Guest");
  await phone.goto(url);
  await sees(phone, "Your sign-in as aki has ended.");
  await press(phone, "Play as a guest");
  await isCalled(phone, "Guest");
});

test("a password that is set during quick match makes the game rated", async (t) => {
  const { url } = await startServer(t);
  const [aki, ben] = [await openPage(t, url), await openAccount(t, url, "ben")];
  await follow(aki, "Quick match: Othello 5+3");
  await sees(aki, "since you are a guest");
  await register(aki, "aki");
  await sees(aki, "Rated, if your opponents");
  await follow(ben, "Quick match: Othello 5+3");
  await sees(aki, "5+3 · rated");
  await ben.locator(".seat-panel", { hasText: "aki" }).waitFor();
});

test("two tabs that open together on a first visit are one guest", async (t) => {
  const { url } = await startServer(t);
  const first = await openPage(t, `${url}app/icon.svg`);
  const tabs = [first, await first.context().newPage()];
  // Neither is welcomed until both have said hello.
  let held = [];
  await first.context().routeWebSocket(/ws$/, (socket) => {
    socket.connectToServer().onMessage((frame) => {
      if (!held) return socket.send(frame);
      held.push(() => socket.send(frame));
      if (held.length < 4) return;
      for (const send of held) send();
      held = undefined;
    });
  });
  await Promise.all(tabs.map((tab) => tab.goto(url)));
  for (const tab of tabs) await sees(tab, "1 online");
  assert.equal(await ownName(tabs[0]), await ownName(tabs[1]));
});

test("a tab that reconnects does not change who the browser is", async (t) => {
  const server = await startServer(t);
  await openAccount(t, server.url, "aki");
  const page = await openPage(t, server.url);
  const guest = await ownName(page);
  const tab = await page.context().newPage();
  await tab.goto(server.url);
  await signIn(tab, "aki");
  await isCalled(tab, "aki");
  await tab.goto("about:blank");
  await server.kill();
  await sees(page, "Reconnecting");
  await server.start();
  await page.getByText("Reconnecting").waitFor({ state: "detached" });
  await tab.goto(server.url);
  assert.deepEqual([await ownName(page), await ownName(tab)], [guest, "aki"]);
});

test("a guest who has a game to lose is offered a password, until they decline", async (t) => {
  const page = await openPage(t, (await startServer(t)).url);
  const suggestion = page.getByText("A password keeps them.");
  await sees(page, "Start a game");
  assert.equal(await suggestion.isVisible(), false);
  await startGame(page, "Othello");
  await cell(page, "f5").click();
  await plies(page, 2);
  await resign(page);
  await follow(page, "Lobby");
  await suggestion.waitFor();
  await press(page, "Not now");
  await page.reload();
  await sees(page, "Start a game");
  assert.equal(await suggestion.isVisible(), false);
});
