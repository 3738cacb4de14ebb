// Watches the liveliest game, and when it ends, the next.

/** @import { App } from "../main.js" */

import { div, fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { lobbyLink } from "../widgets.js";
import { followLobby } from "./lobby.js";
import { showRoom } from "./room.js";

/** How long a result stays up. */
const LINGER_MS = 5000;

/** @param {App} app */
export function watchScreen(app) {
  const message = [h("h1", {}, t("watch.none")), h("p", {}, t("watch.soon"))];
  const page = h("div", {}, div("placeholder", message, lobbyLink()));
  /** @type {string | null | undefined} */
  let liveliest;
  /** @type {{room: string, isIdle: boolean, abort: AbortController} | undefined} */
  let shown;

  const showNext = () => {
    if (!liveliest || app.signal.aborted || (shown && (!shown.isIdle || shown.room === liveliest)))
      return;
    shown?.abort.abort();
    shown = { room: liveliest, isIdle: false, abort: new AbortController() };
    const current = shown;
    let timer = 0;
    /** @param {boolean} isIdle */
    const setIdle = (isIdle) => {
      if (!isIdle) {
        clearTimeout(timer);
        [timer, current.isIdle] = [0, false];
      }
      if (!isIdle || timer) return;
      timer = setTimeout(() => {
        current.isIdle = true;
        showNext();
      }, LINGER_MS);
    };
    const room = showRoom({ ...app, signal: current.abort.signal }, current.room, (state) => {
      const mover = state?.turn == null ? undefined : state.seats[state.turn];
      setIdle(!mover || Boolean(mover.away && !mover.stand_in));
    });
    fill(page, room);
  };

  followLobby(app, (lobby) => {
    liveliest = lobby.liveliest;
    showNext();
  });
  app.signal.addEventListener("abort", () => shown?.abort.abort());
  return page;
}
