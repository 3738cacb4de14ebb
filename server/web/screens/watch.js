// Watches the liveliest game, and when it ends or stalls, another.

/** @import { State } from "protocol" */
/** @import { App } from "../main.js" */

import { div, fill, h } from "../dom.js";
import { nextInSeries } from "../format.js";
import { t } from "../i18n.js";
import { followLobby } from "../net/following.js";
import { createChat } from "../table/chat.js";
import { lobbyLink } from "../widgets.js";
import { createRoomPage } from "./room.js";

/** How long a result stays up, or a game whose player has gone. */
const LINGER_MS = 5000;
/** A game with no move for this long has stalled. */
const STALL_MS = 30_000;

/** @param {App} app */
export function watchScreen(app) {
  const page = createRoomPage(app);
  const message = [h("h1", {}, t("watch.none")), h("p", {}, t("watch.soon"))];
  fill(page.element, div("placeholder", message, lobbyLink()));
  /** @type {string[]} The games under way, the liveliest first. */
  let games = [];
  /** @type {string[]} Those of `games` that have been shown, the latest last. */
  let visited = [];
  /** @type {string | undefined} The next game of the series that is shown, which comes before them. */
  let sequel;
  let [isDue, timer] = [true, 0];

  const showNext = () => {
    const current = visited.at(-1);
    const next =
      sequel ??
      [...games.filter((room) => !visited.includes(room)), ...visited].find(
        (room) => room !== current && games.includes(room),
      );
    if (!isDue || !next) return;
    sequel = undefined;
    visited = [...visited.filter((room) => room !== next && games.includes(room)), next];
    /** @type {string | undefined} */
    let progress;
    /** @param {State} [state] */
    const onState = (state) => {
      sequel = nextInSeries(state);
      const mover = state?.turn == null ? undefined : state.seats[state.turn];
      const isIdle = !mover || Boolean(mover.away && !mover.stand_in);
      const before = progress;
      progress = `${state?.ply} ${isIdle}`;
      if (progress !== before) moveOnAfter(isIdle ? LINGER_MS : STALL_MS);
    };
    moveOnAfter(STALL_MS);
    page.show(next, { chat: createChat(app), onState, onlyWatches: true });
  };
  /** @param {number} ms */
  const moveOnAfter = (ms) => {
    clearTimeout(timer);
    isDue = false;
    timer = setTimeout(() => {
      isDue = true;
      showNext();
    }, ms);
  };

  followLobby(app, ({ liveliest, rooms }) => {
    const playing = rooms
      .filter(({ status, days }) => status === "playing" && !days)
      .map(({ room }) => room);
    games = liveliest ? [liveliest, ...playing] : playing;
    showNext();
  });
  app.signal.addEventListener("abort", () => clearTimeout(timer));
  return page.element;
}
