// Watches the liveliest game, and when it ends, the next.

/** @import { App } from "../main.js" */

import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { lobbyLink } from "../widgets.js";
import { followLobby } from "./lobby.js";
import { showRoom } from "./room.js";

/** How long a result stays up. */
const LINGER_MS = 5000;

/** @param {App} app */
export function liveliestScreen(app) {
  const page = h(
    "div",
    {},
    h(
      "div",
      { class: "placeholder" },
      h("h1", {}, t("watch.none")),
      h("p", {}, t("watch.soon")),
      lobbyLink(),
    ),
  );
  /** @type {string | null | undefined} */
  let liveliest;
  /** @type {{room: string, isDull: boolean, leaving: AbortController} | undefined} */
  let shown;

  const moveOn = () => {
    if (!liveliest || app.until.aborted || (shown && (!shown.isDull || shown.room === liveliest)))
      return;
    shown?.leaving.abort();
    shown = { room: liveliest, isDull: false, leaving: new AbortController() };
    const now = shown;
    let timer = 0;
    /** @param {boolean} isDull */
    const judge = (isDull) => {
      if (!isDull) {
        clearTimeout(timer);
        [timer, now.isDull] = [0, false];
      }
      if (!isDull || timer) return;
      timer = setTimeout(() => {
        now.isDull = true;
        moveOn();
      }, LINGER_MS);
    };
    const room = showRoom({ ...app, until: now.leaving.signal }, now.room, (state) => {
      const mover = state?.turn == null ? undefined : state.seats[state.turn];
      judge(!mover || Boolean(mover.away && !mover.stand_in));
    });
    fill(page, room);
  };

  followLobby(app, (lobby) => {
    liveliest = lobby.liveliest;
    moveOn();
  });
  app.until.addEventListener("abort", () => shown?.leaving.abort());
  return page;
}
