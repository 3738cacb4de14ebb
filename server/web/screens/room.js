// A room: its waiting room until the game starts, and then its table.

/** @import { State } from "protocol" */
/** @import { App } from "../main.js" */

import { fill, h } from "../dom.js";
import { Visit } from "../net/visit.js";
import { go, quickPath, relabel, roomPath } from "../site.js";
import { createAttention } from "../table/attention.js";
import { createChat } from "../table/chat.js";
import { createTable } from "../table/table.js";
import { createWaitingRoom } from "../table/waiting.js";
import { errorPage } from "../widgets.js";

/** @type {{room: string, seat?: number} | undefined} */
let wanted;

/**
 * Takes a seat as soon as that room is next shown. A link alone only ever offers one.
 * @param {string} room
 * @param {number} [seat]
 */
export function sitOnArrival(room, seat) {
  wanted = { room, seat };
}

/**
 * Goes to the room that quick match found. The tab's history notes it, which outlasts a reload.
 * @param {string} room
 */
export function enterMatch(room) {
  sitOnArrival(room);
  history.replaceState({ ...history.state, matched: room }, "");
  go(roomPath(room), "replaceState");
}

/**
 * Whether it is this tab's quick match, abandoned with a seat still empty or reserved.
 * @param {State} state
 */
function isFailedMatch({ room, you, result, seats }) {
  const isOwn = room === history.state?.matched && you != null;
  return isOwn && result?.reason === "abandoned" && seats.some((seat) => !seat || seat.reserved);
}

/**
 * Replaces the room with the search, so that Back does not lead to it.
 * @param {State} state
 */
function seekAgain({ game, rules, seats, you }) {
  const noShow = !seats[you ?? 0]?.reserved;
  history.replaceState({ ...history.state, matched: undefined, noShow }, "");
  go(quickPath(game, rules), "replaceState");
}

/**
 * The room at its own address, which leads on to the rematch.
 * @param {App} app
 * @param {string} room
 */
export function roomScreen(app, room) {
  /** @type {State | undefined} */
  let last;
  return showRoom(app, room, (state) => {
    // A table's name will soon mean another game, and a reload should come back to this one.
    if (state && !last) relabel(roomPath(state.room));
    const next = last && !last.next_room && state?.next_room;
    last = state;
    if (next) go(roomPath(next), "replaceState");
  });
}

/**
 * @param {App} app
 * @param {string} room
 * @param {(state?: State) => void} shown Told of each state, or of none if the room is lost.
 */
export function showRoom(app, room, shown) {
  const page = h("div");
  const attend = createAttention(app.until);
  const chat = createChat((text) =>
    visit.ask({ type: "chat", room: visit.own.state?.room ?? room, text }),
  );
  /** @type {{isWaiting: boolean, element: HTMLElement, show: (state: State) => void} | undefined} */
  let scene;

  /** @param {number} [seat] */
  const sitAs = async (seat, name = "") => {
    if (!name || name === app.connection.welcome?.name) return visit.sit(seat);
    sitOnArrival(visit.own.state?.room ?? room, seat);
    await app.rename(name).catch((error) => {
      wanted = undefined;
      throw error;
    });
  };

  /** @param {State} state */
  const show = (state) => {
    if (wanted?.room === state.room && !state.result) visit.sit(wanted.seat);
    wanted = undefined;
    if (isFailedMatch(state)) return seekAgain(state);
    const isWaiting = state.status === "waiting";
    if (scene?.isWaiting !== isWaiting) {
      const parts = isWaiting
        ? createWaitingRoom(app, visit, chat.element, sitAs)
        : createTable(app, visit, chat.element, state);
      scene = { isWaiting, ...parts };
      fill(page, scene.element);
    }
    chat.element.hidden = !app.connection.welcome?.features.includes("chat");
    scene.show(state);
    attend(state, visit.isShared);
    shown(state);
  };

  /** @param {unknown} error */
  const lost = (error) => {
    fill(page, errorPage(error));
    scene = undefined;
    shown();
  };

  /** @type {Visit} */
  const visit = new Visit(app.connection, room, { show, hear: chat.hear, lost }, app.until);
  return page;
}
