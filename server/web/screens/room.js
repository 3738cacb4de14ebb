// A room: its waiting room until the game starts, and then its table.

/** @import { State } from "protocol" */
/** @import { App } from "../main.js" */

import { fill, h } from "../dom.js";
import { focusHome } from "../focus.js";
import { RoomSession } from "../net/room-session.js";
import { navigate, quickPath, replaceUrl, roomPath } from "../routes.js";
import { createChat } from "../table/chat.js";
import { createTable } from "../table/table.js";
import { createTurnAlerts } from "../table/turn-alerts.js";
import { createWaitingRoom } from "../table/waiting.js";
import { createWakeLock } from "../table/wake-lock.js";
import { errorPage } from "../widgets.js";

/** @type {string | undefined} */
let roomToSitIn;

/**
 * Takes a seat as soon as that room is next shown. Following a link only offers a seat.
 * @param {string} room
 */
export function sitOnArrival(room) {
  roomToSitIn = room;
}

/**
 * Goes to the room that quick match found. The tab's history notes it, which outlasts a reload.
 * @param {string} room
 */
export function enterMatch(room) {
  sitOnArrival(room);
  history.replaceState({ ...history.state, matched: room }, "");
  navigate(roomPath(room), "replaceState");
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
  navigate(quickPath(game, rules), "replaceState");
}

/**
 * The screen at `/r/ROOM`. It moves on to the rematch once that is agreed.
 * @param {App} app
 * @param {string} room
 */
export function roomScreen(app, room) {
  const [page, chat] = [createRoomPage(app), createChat(app)];
  /** @param {string} room */
  const enter = (room) => {
    /** @type {State | undefined} */
    let last;
    /** @param {State} [state] */
    const onState = (state) => {
      // A standing table moves on to other rooms, but a reload should return to this one.
      if (state && !last) replaceUrl(roomPath(state.room));
      const next = last && !last.next_room && state?.next_room;
      last = state;
      if (next) enter(next);
    };
    page.show(room, { chat, onState });
  };
  enter(room);
  return page.element;
}

/**
 * @typedef {object} RoomOptions
 * @property {ReturnType<typeof createChat>} chat
 * @property {(state?: State) => void} onState Called with each state, or with none if the room cannot be entered.
 * @property {boolean} [onlyWatches]
 */

/**
 * Shows one room after another. Each stays up until the next is ready.
 * @param {App} app
 */
export function createRoomPage(app) {
  const element = h("div");
  let leaving = new AbortController();
  app.signal.addEventListener("abort", () => leaving.abort());
  return {
    element,
    /** @type {(room: string, options: RoomOptions) => void} */
    show(room, options) {
      leaving.abort();
      leaving = new AbortController();
      showRoom({ ...app, signal: leaving.signal }, element, room, options);
    },
  };
}

/**
 * @param {App} app
 * @param {HTMLElement} page
 * @param {string} room
 * @param {RoomOptions} options
 */
function showRoom(app, page, room, { chat, onState, onlyWatches }) {
  const [alertPlayer, keepAwake] = [createTurnAlerts(), createWakeLock(app.signal)];
  chat.say = (text) =>
    session.request({ type: "chat", room: session.own.state?.room ?? room, text });
  /** @type {{isWaiting: boolean, element: HTMLElement, show: (state: State) => void} | undefined} */
  let view;

  /** @param {State} state */
  const show = (state) => {
    const isToSit = roomToSitIn === state.room && !state.result;
    roomToSitIn = undefined;
    // The offer of a seat is shown only if taking one fails.
    if (isToSit) return void session.sit().then(() => view || app.signal.aborted || show(state));
    if (isFailedMatch(state)) return seekAgain(state);
    const [isWaiting, wasWaiting] = [state.status === "waiting", view?.isWaiting];
    if (!view || wasWaiting !== isWaiting) {
      const parts = isWaiting
        ? createWaitingRoom(app, session, chat.element)
        : createTable(app, session, chat.element, state);
      view = { isWaiting, ...parts };
      fill(page, view.element);
    }
    chat.element.hidden = !app.connection.welcome?.features.includes("chat");
    view.show(state);
    if (wasWaiting !== isWaiting) {
      chat.scrollToEnd();
      if (!isWaiting) scrollTo(0, 0);
      if (wasWaiting && document.activeElement?.matches("main")) focusHome(page);
    }
    alertPlayer(state, session.isHotSeat);
    keepAwake(!state.result);
    onState(state);
  };

  /** @param {unknown} error */
  const onError = (error) => {
    fill(page, errorPage(error));
    view = undefined;
    onState();
  };

  const listener = { show, onChat: chat.append, onError, onlyWatches };
  /** @type {RoomSession} */
  const session = new RoomSession(app.connection, room, listener, app.signal);
}
