// What the server keeps up to date for as long as a screen is shown: lists, and small boards.

/** @import { Lobby, State, Who } from "protocol" */
/** @import { App } from "../main.js" */

import { applyUpdate } from "../state.js";

/** @type {(app: App, show: (lobby: Lobby) => void) => void} */
export function followLobby(app, show) {
  app.connection.listen((event) => event.type === "lobby" && show(event), app.signal);
  subscribe(app, "list");
}

/** @type {(app: App, show: (who: Who) => void) => void} The whole list, and no search's answer. */
export function followWho(app, show) {
  app.connection.listen(
    (event) => event.type === "who" && event.search == null && show(event),
    app.signal,
  );
  subscribe(app, "who");
}

/** @type {(app: App, type: "list" | "who") => void} */
function subscribe({ connection, signal }, type) {
  signal.addEventListener("abort", () => connection.tell({ type, subscribe: false }));
  connection.nowAndOnReconnect(() => connection.tell({ type, subscribe: true }), signal);
}

const RETRY_MS = 2000;

/**
 * @param {import("../main.js").App} app
 * @param {string} room A code.
 * @param {(state?: State) => void} show Called with each state, and again when the connection is
 * lost, or with none if the room cannot be followed.
 */
export function preview({ connection, signal }, room, show) {
  /** @type {State | undefined} */
  let state;
  connection.listen((event) => {
    if (event.type === "state" && event.room === room) state = event;
    else if (event.type === "update" && event.room === room && state)
      state = applyUpdate(event, state, []);
    else if (event.type !== "offline" || !state) return;
    show(state);
  }, signal);

  const follow = () => {
    if (signal.aborted) return;
    connection.request({ type: "preview", room }).catch((error) => {
      if (!error.response || signal.aborted) return;
      if (error.isTemporary) setTimeout(follow, Math.max(error.response.retry_ms ?? 0, RETRY_MS));
      else show();
    });
  };
  connection.nowAndOnReconnect(follow, signal);
  signal.addEventListener("abort", () => connection.tell({ type: "unfollow", room }));
}
