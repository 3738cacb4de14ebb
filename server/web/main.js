// Starts the app, and shows the screen that the address names.

/** @import { GameInfo } from "protocol" */
/** @import { Connection } from "./net/connection.js" */
/**
 * @typedef {object} App What a screen is given.
 * @property {Connection} connection
 * @property {GameInfo[]} games
 * @property {(name: string) => Promise<void>} rename Signs in under another name.
 * @property {AbortSignal} until Aborted when the screen is left.
 */

import { fill, h } from "./dom.js";
import { createHeader } from "./header.js";
import { loadLanguage, t } from "./i18n.js";
import { connectAs } from "./net/identity.js";
import { allowSound, explain, regions } from "./notices.js";
import { gateScreen } from "./screens/gate.js";
import { historyScreen, importScreen } from "./screens/history.js";
import { lobbyScreen } from "./screens/lobby.js";
import { liveliestScreen } from "./screens/liveliest.js";
import { replayScreen } from "./screens/replay.js";
import { roomScreen } from "./screens/room.js";
import { rulesScreen } from "./screens/rules.js";
import { followLink, whereabouts } from "./site.js";

await loadLanguage();

let connection = connectAs();
let leaving = new AbortController();
/** @type {GameInfo[]} */
let games = [];
let isInside = false;

const header = createHeader(rename);
const connecting = h("p", { class: "placeholder" }, t("link.connecting"));
const main = h("main", { tabindex: -1 }, connecting);
document.body.append(header.element, main, ...regions);
document.addEventListener("click", followLink);
for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, allowSound);
addEventListener("popstate", () => isInside && show());
follow(connection);

/**
 * Shows the app while this connection is let in, and otherwise why it is not.
 * @param {Connection} connection
 */
function follow(connection) {
  header.follow(connection);
  connection.listen((news) => {
    if (news.type === "welcome" && !isInside) {
      // If this is lost with the connection, the next welcome asks again.
      connection.ask({ type: "games" }).catch(() => {});
    } else if (news.type === "games") {
      [games, isInside] = [news.games, true];
      show();
    } else if (news.type === "barred") {
      isInside = false;
      show(({ until }) => gateScreen(connection, news.why, until));
    } else if (news.type === "offline") {
      // A page is not told why its socket was refused.
      fill(connecting, news.why ? explain(news.why) : t("link.no_socket"));
    }
  });
}

function show(build = screen) {
  leaving.abort();
  leaving = new AbortController();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.title = "Parlor";
  fill(main, build({ connection, games, rename, until: leaving.signal }));
  scrollTo(0, 0);
  const first = main.querySelector("[autofocus]");
  (first instanceof HTMLElement ? first : main).focus({ preventScroll: true });
}

/**
 * @param {App} app
 * @returns {HTMLElement}
 */
function screen(app) {
  const { room, page, subject, detail } = whereabouts();
  if (room) return roomScreen(app, room);
  if (page === "watch") return liveliestScreen(app);
  if (page === "rules") return rulesScreen(app, subject);
  if (page === "history") return historyScreen(app);
  if (page === "import") return importScreen(app);
  if (page === "replay" && subject) return replayScreen(app, subject, Number(detail) || 0);
  return lobbyScreen(app);
}

/** @param {string} name */
async function rename(name) {
  if (!name || name === connection.welcome?.name) return;
  const [old, renamed] = [connection, connectAs(name)];
  await renamed.signedIn.catch((refusal) => {
    renamed.close();
    throw refusal;
  });
  connection = renamed;
  follow(connection);
  show();
  old.close();
}
