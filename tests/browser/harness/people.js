// Guests with names, in pages or on bare sockets, and the invitations between them.

import assert from "node:assert/strict";
import { EventEmitter, on, once } from "node:events";

import WebSocket from "ws";

import { openPage, press } from "./browser.js";
import { cleanUp } from "./clean-up.js";

/** Opens a page as a guest of that name, or with the `welcome` of a socket as the same player. */
export async function openAs(test, url, who, options) {
  const { name, token, player } = typeof who === "string" ? { name: who } : who;
  const saved = JSON.stringify(JSON.stringify([{ name, token, player }]));
  const prepare = `localStorage["parlor/identities"] ??= ${saved};`;
  const page = await openPage(test, url, {
    ...options,
    prepare: prepare + (options?.prepare ?? ""),
  });
  await page.locator(".player-name").waitFor();
  return page;
}

/** A player on a bare socket, for what a test needs around its pages. */
export async function connect(test, url, name) {
  const [socket, answers] = [new WebSocket(`${url.replace("http", "ws")}ws`), new EventEmitter()];
  cleanUp(test, () => socket.terminate());
  const states = new Map();
  let [lastId, welcome] = [0, undefined];
  socket.on("message", (frame) => {
    const message = JSON.parse(frame);
    if (message.type === "welcome") welcome = message;
    if (message.type === "state") states.set(message.room, message);
    if (message.type === "ok" || message.type === "error") answers.emit(`${message.id}`, message);
  });
  await once(socket, "open");

  /** Resolves to the code of any room or tournament that the request entered. */
  async function request(type, fields) {
    socket.send(JSON.stringify({ type, ...fields, id: ++lastId }));
    const [answer] = await once(answers, `${lastId}`);
    assert.equal(answer.type, "ok", answer.message);
    return answer.room ?? answer.tournament;
  }
  /** Resolves to the room's state, once `isWanted` holds for it. */
  async function until(room, isWanted) {
    const frames = on(socket, "message");
    while (!(states.has(room) && isWanted(states.get(room)))) await frames.next();
    await frames.return();
    return states.get(room);
  }
  /** Waits for its turn, and makes that move or else the first that is legal. */
  async function play(room, move) {
    const { ply, legal } = await until(room, ({ legal }) => legal.length);
    await request("move", { room, ply, move: move ?? legal[0] });
  }
  await request("hello", { protocol: 1, name });
  return { welcome, request, until, play };
}

/** Starts a game between two on sockets, and gives its code. */
export async function startBetween(first, second, settings) {
  const room = await first.request("create", settings);
  await second.request("join", { room });
  return room;
}

/** From the lobby, with the form's other choices named by their labels. */
export async function invite(page, game, names, ...choices) {
  await page.locator(".game-card", { hasText: game }).click();
  for (const choice of ["Invite", ...choices])
    await page.getByLabel(choice, { exact: true }).check();
  for (const [index, name] of names.entries())
    await page.getByLabel(`Person ${index + 1} to invite`).fill(name);
  await press(page, "Start");
}

export function goHome(page) {
  return page.getByRole("link", { name: "Parlor" }).click();
}

export function hasTitle(page, title) {
  return page.waitForFunction((title) => document.title === title, title);
}

/** Opens the menu of the name within `where`, and gives what it offers. */
export async function menuOf(page, where, name) {
  await page.locator(where).getByRole("button", { name, exact: true }).first().click();
  const dialog = page.getByRole("dialog", { name });
  await dialog.waitFor();
  return dialog.locator(".row > *").allInnerTexts();
}
