// Every game and screen, in every language, on phones either way up and on a laptop.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";

import { PHONE, cell, intercept, openPage, playCard, playOut, plies } from "./harness/browser.js";
import { FOR_A_TURN, faultsOnEachScreen } from "./harness/layout.js";
import { connect, openAs, startBetween } from "./harness/people.js";
import { startServer } from "./harness/programs.js";
import { createTournament } from "./harness/tournaments.js";

const LANGUAGES = readdirSync("protocol/locales").map((file) => file.replace(".toml", ""));

/** Opens the form for a game, and chooses by the fields' names, which no language changes. */
async function fillForm(page, game, choices) {
  await page.locator(`.game-card:has([data-game="${game}"])`).click();
  for (const [name, value] of Object.entries(choices))
    await page.locator(`[name="${name}"][value="${value}"]`).check();
}

async function start(page, game, choices) {
  await fillForm(page, game, choices);
  await page.locator("dialog .submit button").click();
  await page.locator(".table, .waiting").waitFor();
}

const action = (page, index) => page.locator(".prompt > .row > *").nth(index);

async function resign(page) {
  await action(page, -1).click();
  await page.locator("dialog .row button").last().click();
}

async function toReplay(page) {
  await page.locator('.prompt a[href*="#replay"]').click();
  await page.locator(".stepper button").last().click();
}

for (const locale of LANGUAGES) {
  /** `play` is given a page, a way to open another, a way to check one, and the test. */
  const layoutTest = (name, play) =>
    test(`in ${locale}, nothing of ${name} is clipped or overlaps`, async (t) => {
      const { url } = await startServer(t);
      const open = (address = url) => openPage(t, address, { ...PHONE, locale });
      const faults = [];
      const check = async (page, label, selector, needed = FOR_A_TURN) => {
        await page.locator(selector).first().waitFor();
        faults.push(...(await faultsOnEachScreen(page, `${locale} ${name} ${label}`, needed)));
      };
      await play(await open(), open, check, t);
      assert.deepEqual(faults, []);
    });

  const sitDown = async (open, host) => {
    await host.waitForURL(/\/r\//);
    const guest = await open(host.url());
    await guest.locator(".waiting form .primary").click();
    return guest;
  };

  layoutTest("the lobby", async (page, open, check) => {
    await check(page, "front", ".rooms");
    await fillForm(page, "gomoku", { with: "bots" });
    await page.locator("summary").click();
    await page.locator("[name=moves]").fill("h8 h8");
    await page.locator("dialog").evaluate((dialog) => dialog.scrollTo(0, 0));
    await page.keyboard.press("Enter");
    await check(page, "form", "dialog .error:visible", ".submit > *");
    await page.keyboard.press("Escape");
    await page.locator(".player-name").click();
    await check(page, "name", "dialog");
    const url = page.url();
    for (const [address, selector] of [
      ["#leaders", ".empty"],
      ["#history", ".empty"],
      ["#import", "textarea"],
      ["#rules/sevens", ".prose"],
      ["#quick/gomoku", "progress"],
      ["r/Mercury", ".seats li"],
    ]) {
      await page.goto(url + address);
      await check(page, address.match(/\w+/)[0], selector);
    }
  });

  layoutTest("sevens", async (page, open, check) => {
    const rules = { "rule.variant": "japanese", "rule.joker": "true" };
    await start(page, "sevens", { with: "people", clock: "30+0", ...rules });
    const other = await sitDown(open, page);
    await other.locator(".waiting form").first().waitFor({ state: "hidden" });
    await page.locator(".waiting .stack > .row button:visible").first().click();
    await resign(other);
    await check(other, "resigned", '.prompt a[href="./"]');
    await check(page, "turn", ".prompt.yours");
    await check(await open(page.url()), "watched", ".table");
    await playOut(page, () => playCard(page));
    await check(page, "result", ".prompt.over");
    await toReplay(page);
    await check(page, "replay", ".hands");
  });

  layoutTest("othello", async (page, open, check) => {
    await fillForm(page, "othello", { with: "people", clock: "own" });
    await page.locator("[name=own_clock]").fill("1440+0");
    await page.keyboard.press("Enter");
    const other = await sitDown(open, page);
    await cell(page, "f5").click();
    await check(other, "turn", ".prompt.yours");
    await action(page, 0).click();
    await check(other, "offer", ".status .row button");
    await check(await open(page.url()), "watched", ".table");
    await resign(other);
    await check(page, "result", ".prompt.over");
    await toReplay(page);
    await page.locator(".review button").click();
    await check(page, "review", ".summary span + *", ".board, .stepper");
  });

  layoutTest("the club", async (page, open, check, t) => {
    const url = page.url();
    const names = ["aki", "bo", "Chloé", "七並べ名人"];
    const [aki, bo, cy, di] = await Promise.all(names.map((name) => connect(t, url, name)));
    const clock = { initial_ms: 600_000 };
    for (const game of ["othello", "gomoku"])
      await startBetween(bo, cy, { game, clock, series: 3 });
    await cy.request("start", { room: await cy.request("create", { game: "sevens", clock }) });
    await di.request("seek", { game: "othello" });
    const days = await startBetween(aki, bo, { game: "othello", days: 14 });
    await startBetween(aki, di, { game: "gomoku", days: 1 });
    await aki.request("block", { name: "七並べ名人" });
    const own = await openAs(t, url, aki.welcome, { ...PHONE, locale });
    await own.locator(".people li").first().waitFor();
    await check(own, "lobby", ".tile:nth-child(3) .miniature", "");
    await own.goto(`${url}#wall`);
    await check(own, "wall", ".fitted .tile:nth-child(3) .miniature", "");
    await own.goto(`${url}#people`);
    await own.locator(".rooms li").waitFor();
    await check(own, "people", ".people li");
    await own.locator('.people [data-name="Chloé"]').click();
    await check(own, "menu", "dialog", ".row > *");
    await own.locator("dialog .primary").first().click();
    await check(own, "form", ".invitees", ".submit > *");
    await own.locator("dialog .submit button").click();
    await check(own, "inviting", ".invitations button");
    await own.goto(`${url}r/${days}`);
    await cell(own, "f5").click();
    await check(own, "days", ".status .row button");
    await bo.request("create", { game: "sevens", invite: ["aki"], series: 5, clock });
    await own.goto(`${url}#rules`);
    await check(own, "invited", ".tray .primary", ".tray .row > *");
  });

  layoutTest("a series", async (lobby, open, check, t) => {
    const url = lobby.url();
    const guest = await connect(t, url);
    const clock = { initial_ms: 600_000 };
    const room = await guest.request("create", { game: "sevens", clock, series: 1 });
    await guest.request("start", { room });
    const page = await openAs(t, `${url}r/${room}`, guest.welcome, { ...PHONE, locale });
    await playCard(page);
    await plies(page, 4);
    await check(page, "turn", ".prompt.yours");
    await resign(page);
    await check(page, "end", ".series-summary a");
    await page.goto(`${url}#history`);
    await check(page, "history", ".series li");
  });

  layoutTest("a tournament", async (lobby, open, check, t) => {
    const url = lobby.url();
    const names = ["Chloé", "七並べ名人", "W".repeat(24), "eve"];
    const event = await createTournament(t, url, { clock: { initial_ms: 600_000 } }, names);
    const aki = await event.enter("aki");
    await lobby.locator(".tournaments .heading button").click();
    await lobby.locator("[name=auto]").check();
    await check(lobby, "form", "[name=start]", ".submit > *");
    const page = await event.openAsDirector({ ...PHONE, locale });
    await event.direct("pair", { boards: [names.slice(1, 3), ["aki", "Chloé"], ["eve"]] });
    await check(page, "paired", ".swap");
    await event.direct("start");
    await check(page, "round", ".tile .miniature", "");
    const player = await openAs(t, url, aki.welcome, { ...PHONE, locale });
    await check(player, "waiting", ".seats li");
    for (const [label, opener] of Object.entries({
      result: ".pairings .icon",
      settings: ".director .row > :last-child",
    })) {
      await page.locator(opener).first().click();
      await check(page, label, "dialog", "");
      await page.keyboard.press("Escape");
    }
    await event.direct("result", { round: 1, board: 1, discs: [24, 40] });
    await event.direct("result", { round: 1, board: 2, absent: [1] });
    await player.locator(".prompt .row button").click();
    await check(player, "settled", ".prompt.over");
    await page.locator(".standings .icon").first().click();
    await check(page, "entrant", "dialog", "");
    await page.keyboard.press("Escape");
    await event.direct("finish");
    await page.locator(".tabs button").nth(2).click();
    await check(page, "crosstable", ".podium li");
    await check(await open(`${event.link}#projector`), "projector", ".podium li");
  });

  layoutTest("gomoku", async (page, open, check) => {
    await start(page, "gomoku", { with: "screen", clock: "5+3", "rule.opening": "swap2" });
    for (const [ply, point] of ["h2", "g2", "i3"].entries()) {
      await page.locator(`[data-cell="${point}"][aria-disabled="false"]`).click();
      await plies(page, ply + 1);
    }
    await check(page, "choice", ".status .row button");
    await action(page, -1).click();
    await check(page, "resigning", "dialog", ".row > *");
  });

  layoutTest("renju's openings", async (lobby, open, check, t) => {
    const url = lobby.url();
    const [aki, bo] = await Promise.all(["aki", "bo"].map((name) => connect(t, url, name)));
    const page = await openAs(t, url, aki.welcome, { ...PHONE, locale });
    for (const [label, opening, moves] of [
      ["number", "soosyrv8", "h8 h9 h10 black h7"],
      ["ten", "taraguchi10", "h8 white h9 black j10 white g7"],
    ]) {
      const rules = { variant: "renju", opening };
      const settings = { rules, moves: moves.split(" "), clock: { initial_ms: 600_000 } };
      await page.goto(`${url}r/${await startBetween(aki, bo, { game: "gomoku", ...settings })}`);
      await check(page, label, ".prompt.yours");
    }
  });

  layoutTest("paper chase", async (page, open, check) => {
    await start(page, "paper", { clock: "5+3" });
    await check(page, "turn", ".prompt.yours");
    await resign(page);
    await check(page, "result", ".prompt.over");
  });
}

test("the joker takes the place of the card that it stood for, so the hand still fits", async (t) => {
  const page = await openPage(t, (await startServer(t)).url, PHONE);
  await start(page, "sevens", { with: "bots" });
  const dealt = [..."A23456"].flatMap((face) => [`${face}S`, `${face}H`]).concat("AD", "2D");
  let show;
  await intercept(page, {
    down(message, send) {
      if (!["state", "update"].includes(message.type)) return send(message);
      if (show) return;
      show = (hand) => send({ ...message, view: { ...message.view, hand } });
      show(dealt);
    },
  });
  await page.locator('[data-card="2D"]').waitFor();
  const swapped = dealt.with(4, "JK");
  show(swapped);
  await page.locator('[data-card="JK"]').waitFor();
  const cards = page.locator(".hand button");
  assert.deepEqual(await cards.evaluateAll((all) => all.map((it) => it.dataset.card)), swapped);
  assert.deepEqual(await faultsOnEachScreen(page, "joker", FOR_A_TURN), []);
});

test("the layout check finds clipped, overlapping and hidden parts", async (t) => {
  const page = await openPage(t, (await startServer(t)).url, PHONE);
  await start(page, "othello", { with: "bots" });
  await page.evaluate(() => {
    document.querySelector(".occupant strong").style.width = "1em";
    document.querySelector(".prompt").style.marginTop = "-5em";
    document.querySelector(".board").style.marginTop = "20em";
  });
  const faults = `${await faultsOnEachScreen(page, "spoilt", FOR_A_TURN)}`;
  for (const kind of [/is cut by/, /overlaps/, /is out of sight/]) assert.match(faults, kind);
});
