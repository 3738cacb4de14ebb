// Starts Chromium, and has helpers that act in it as a user would.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";

import axe from "axe-core";
import { chromium } from "playwright-core";

const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
  ["chromium", "chromium-browser"].map((name) => join(folder, name)),
);
const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ??
    onPath.find(existsSync) ??
    assert.fail("put chromium on PATH, or set CHROMIUM"),
  args: ["--disable-quic", "--disable-background-networking"],
});
after(() => browser.close());

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/**
 * Opens `url` in a fresh browser profile. An uncaught error, a blocked resource, or a request to any
 * host but those of `url` and `otherUrl` fails the test.
 */
export async function openPage(test, url, { prepare, otherUrl = url, ...options } = {}) {
  const context = await browser.newContext({
    locale: "en-GB",
    reducedMotion: "reduce",
    ...options,
  });
  const errors = [];
  const hosts = [url, otherUrl].map((address) => new URL(address).host);
  context.on("weberror", (error) => errors.push(error.error().stack));
  context.on(
    "console",
    (line) => /Content.Security.Policy/.test(line.text()) && errors.push(line.text()),
  );
  context.on(
    "request",
    (request) => !hosts.includes(new URL(request.url()).host) && errors.push(request.url()),
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  if (prepare) await context.addInitScript(prepare);
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/**
 * Reloads the page with its socket passing through `up` and `down`. Each is given a message, and a
 * function that sends it or another on.
 */
export async function intercept(page, { up = pass, down = pass }) {
  await page.routeWebSocket(/ws$/, (socket) => {
    const server = socket.connectToServer();
    const to = (end) => (message) => end.send(JSON.stringify(message));
    socket.onMessage((frame) => up(JSON.parse(frame), to(server)));
    server.onMessage((frame) => down(JSON.parse(frame), to(socket)));
  });
  await page.reload();
}

function pass(message, send) {
  send(message);
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).first().click();
}

export function follow(page, name) {
  return page.getByRole("link", { name }).first().click();
}

export async function resign(page) {
  await press(page, "Resign");
  await page.locator("dialog").getByRole("button", { name: "Resign" }).click();
}

export function sees(page, text) {
  return page
    .locator("header, main, dialog, .toast")
    .getByText(text)
    .filter({ visible: true })
    .first()
    .waitFor();
}

/** From the lobby, with the form's choices named by their labels. */
export async function startGame(page, game, ...choices) {
  await page.locator(".game-card", { hasText: game }).click();
  for (const choice of choices) await page.getByLabel(choice, { exact: true }).check();
  await press(page, "Start");
  await page.locator(".table, .waiting").waitFor();
}

/** Two people at one game: its opener, and a guest who came by the link. */
export async function pair(test, url, game, choices = [], options = {}) {
  const host = await openPage(test, url, options);
  await startGame(host, game, "People", ...choices);
  const guest = await openPage(test, await host.getByLabel("Invite link").inputValue(), options);
  await press(guest, "Take a seat");
  await guest.locator(".seats >> text=you").or(guest.locator(".table")).first().waitFor();
  return [host, guest];
}

export function cell(page, name) {
  return page.locator(`[data-cell="${name}"]`);
}

export function plies(page, count) {
  return page.waitForFunction(
    (count) => document.querySelector(".moves")?.childElementCount === count,
    count,
  );
}

/** Makes a move with `act` at each turn, until the game is over. */
export async function playOut(page, act) {
  for (let answered = -1; ;) {
    const turn = await page.waitForFunction((answered) => {
      const ply = document.querySelector(".moves")?.childElementCount;
      const isOver = Boolean(document.querySelector(".prompt.over"));
      return (
        (isOver || (ply > answered && document.querySelector(".prompt.yours"))) && { ply, isOver }
      );
    }, answered);
    const { ply, isOver } = await turn.jsonValue();
    if (isOver) return;
    await act(ply);
    answered = ply;
  }
}

export function firstPlayable(page, within = ".cells, .hand, .card-table") {
  return page.locator(within).locator('button[aria-disabled="false"]').first();
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
}
