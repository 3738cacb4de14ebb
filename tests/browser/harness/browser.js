// Opens pages in the browser that PARLOR_BROWSER names, and acts in them as a user would.

import assert from "node:assert/strict";

import axe from "axe-core";

import { cleanUp } from "./clean-up.js";
import { watchForFaults } from "./faults.js";
import { saveScreenshots } from "./screenshots.js";

export const BROWSER = process.env.PARLOR_BROWSER || "chromium";
assert.match(BROWSER, /^(chromium|firefox|webkit)$/);
const { newPage } = await import(`./browsers/${BROWSER}.js`);

const pagesOf = new WeakMap();

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/**
 * Opens `url` in a fresh browser profile. An uncaught error, a blocked resource, or a request to any
 * host but those of `url` and `otherUrl` fails the test.
 */
export async function openPage(test, url, { prepare, otherUrl = url, ...options } = {}) {
  const page = await newPage(test, { locale: "en-GB", reducedMotion: "reduce", ...options });
  const faults = watchForFaults(page.context(), [url, otherUrl]);
  cleanUp(test, () => assert.deepEqual(faults, []));
  const pages = pagesOf.get(test) ?? [];
  pagesOf.set(test, pages);
  pages.push(page);
  // The first of these to run takes them all, before any page sees another leave.
  cleanUp(test, () => saveScreenshots(test, BROWSER, pages.splice(0)));
  if (prepare) await page.context().addInitScript(prepare);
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

/** Lays the first card that can go, or else passes, and takes the last answer to any question. */
export async function playCard(page) {
  await firstPlayable(page).click();
  const answer = page.locator("dialog[open] .row button").last();
  if (await answer.count()) await answer.click();
}

export async function assertAccessible(page) {
  // In pieces, because WebKit's inspector hangs up on a message of more than 128 KB.
  const pieces = await page.evaluateHandle(() => []);
  for (const piece of axe.source.match(/[^]{1,60000}/gu))
    await pieces.evaluate((all, piece) => all.push(piece), piece);
  await pieces.evaluate((all) => void window.eval(all.join("")));
  const { violations } = await page.evaluate(() => window.axe.run());
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
    [],
  );
}
