// Tournaments: set up over a socket, and read off their pages.

import assert from "node:assert/strict";

import { connect, openAs } from "./people.js";

/** By default a Swiss of othello, with `names` on real boards. */
export async function createTournament(test, url, settings = {}, names = []) {
  const director = await connect(test, url, "director");
  const usual = { name: "Club night", game: "othello", format: "swiss", rounds: 2 };
  const tournament = await director.request("create_tournament", { ...usual, ...settings });
  const direct = (action, fields) => director.request("direct", { tournament, action, ...fields });
  for (const name of names) await direct("add", { name });
  const link = `${url}t/${tournament}`;
  return {
    tournament,
    link,
    director,
    direct,
    async start(...boards) {
      await direct("pair", { boards });
      await direct("start");
    },
    /** Gives a new player on a socket, who has entered. */
    async enter(name) {
      const player = await connect(test, url, name);
      await player.request("join_tournament", { tournament });
      return player;
    },
    openAsDirector: (options) => openAs(test, link, director.welcome, options),
    fetch: async () => (await fetch(`${url}api/tournaments/${tournament}`)).json(),
  };
}

/** Waits until the elements have exactly these texts. */
export async function hasTexts(page, selector, texts) {
  const matches = ([selector, texts]) =>
    `${[...document.querySelectorAll(selector)].map((one) => one.textContent)}` === `${texts}`;
  await page
    .waitForFunction(matches, [selector, texts])
    .catch(async () => assert.deepEqual(await page.locator(selector).allTextContents(), texts));
}

export const hasResults = (page, ...results) =>
  hasTexts(page, ".pairings td:nth-child(3)", results);

export const hasPoints = (page, name, points) =>
  page
    .locator(".standings-pane tr", { has: page.getByText(name, { exact: true }) })
    .locator("strong", { hasText: new RegExp(`^${points}$`) })
    .waitFor({ state: "attached" });

/** Swaps players in the round that is paired, until the boards have these names in order. */
export async function arrange(page, ...names) {
  const buttons = page.locator(".pairings .swap");
  await buttons.first().waitFor();
  for (const [place, name] of names.entries()) {
    const wanted = buttons.and(page.getByRole("button", { name, exact: true }));
    if ((await buttons.nth(place).textContent()) === name) continue;
    await buttons.nth(place).click();
    await wanted.click();
    await buttons.nth(place).and(wanted).waitFor();
  }
}

/** Presses a button of the dialog that is on top. */
export const answer = (page, name) =>
  page.locator("dialog").last().getByRole("button", { name, exact: true }).first().click();
