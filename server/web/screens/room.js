// A room: its waiting room until the game starts, and then its table.

/** @import { State } from "protocol" */
/** @import { App } from "../main.js" */

import { fill, h } from "../dom.js";
import { RoomSession } from "../net/room-session.js";
import { navigate, quickPath, replaceUrl, roomPath } from "../routes.js";
import { createChat } from "../table/chat.js";
import { createTable } from "../table/table.js";
import { createTurnAlerts } from "../table/turn-alerts.js";
import { createWaitingRoom } from "../table/waiting.js";
import { errorPage } from "../widgets.js";

/** @type {{room: string, seat?: number} | undefined} */
let pendingSeat;

/**
 * Takes a seat as soon as that room is next shown. Following a link only offers a seat.
 * @param {string} room
 * @param {number} [seat]
 */
export function sitOnArrival(room, seat) {
  pendingSeat = { room, seat };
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
  /** @type {State | undefined} */
  let last;
  return showRoom(app, room, (state) => {
    // A standing table moves on to other rooms, but a reload should return to this one.
    if (state && !last) replaceUrl(roomPath(state.room));
    const next = last && !last.next_room && state?.next_room;
    last = state;
    if (next) navigate(roomPath(next), "replaceState");
  });
}

/**
 * @param {App} app
 * @param {string} room
 * @param {(state?: State) => void} onState Called with each state, or with none if the room cannot be entered.
 */
export function showRoom(app, room, onState) {
  const page = h("div");
  const alertPlayer = createTurnAlerts(app.signal);
  const chat = createChat((text) =>
    session.request({ type: "chat", room: session.own.state?.room ?? room, text }),
  );
  /** @type {{isWaiting: boolean, element: HTMLElement, show: (state: State) => void} | undefined} */
  let view;

  /** @param {number} [seat] */
  const sitAs = async (seat, name = "") => {
    if (!name || name === app.connection.welcome?.name) return session.sit(seat);
    sitOnArrival(session.own.state?.room ?? room, seat);
    await app.switchPlayer(name).catch((error) => {
      pendingSeat = undefined;
      throw error;
    });
  };

  /** @param {State} state */
  const show = (state) => {
    if (pendingSeat?.room === state.room && !state.result) session.sit(pendingSeat.seat);
    pendingSeat = undefined;
    if (isFailedMatch(state)) return seekAgain(state);
    const isWaiting = state.status === "waiting";
    if (view?.isWaiting !== isWaiting) {
      const parts = isWaiting
        ? createWaitingRoom(app, session, chat.element, sitAs)
        : createTable(app, session, chat.element, state);
      view = { isWaiting, ...parts };
      fill(page, view.element);
    }
    chat.element.hidden = !app.connection.welcome?.features.includes("chat");
    view.show(state);
    alertPlayer(state, session.isHotSeat);
    onState(state);
  };

  /** @param {unknown} error */
  const onError = (error) => {
    fill(page, errorPage(error));
    view = undefined;
    onState();
  };

  /** @type {RoomSession} */
  const session = new RoomSession(
    app.connection,
    room,
    { show, onChat: chat.append, onError },
    app.signal,
  );
  return page;
}
