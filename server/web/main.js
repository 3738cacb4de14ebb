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
import { lobbyScreen } from "./screens/lobby.js";
import { liveliestScreen } from "./screens/liveliest.js";
import { roomScreen } from "./screens/room.js";
import { rulesScreen } from "./screens/rules.js";
import { followLink, whereabouts } from "./site.js";

await loadLanguage();

let connection = connectAs();
let leaving = new AbortController();
/** @type {GameInfo[]} */
let games = [];

const header = createHeader(rename);
const main = h("main", { tabindex: -1 }, h("p", { class: "placeholder" }, t("link.connecting")));
document.body.append(header.element, main, ...regions);
document.addEventListener("click", followLink);
for (const gesture of ["pointerup", "keydown"]) addEventListener(gesture, allowSound);
header.follow(connection);

try {
  games = await gamesOn(connection);
  addEventListener("popstate", show);
  show();
} catch (error) {
  fill(main, h("p", { class: "placeholder" }, explain(error)));
}

/**
 * @param {Connection} connection
 * @returns {Promise<GameInfo[]>}
 */
function gamesOn(connection) {
  return new Promise((resolve, reject) => {
    connection.signedIn.catch(reject);
    connection.listen((news) => {
      // If this is lost with the connection, the next welcome asks again.
      if (news.type === "welcome") connection.ask({ type: "games" }).catch(() => {});
      if (news.type === "games") resolve(news.games);
    });
  });
}

function show() {
  leaving.abort();
  leaving = new AbortController();
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.title = "Parlor";
  fill(main, screen({ connection, games, rename, until: leaving.signal }));
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
}

/** @param {App} app */
function screen(app) {
  const { room, page, subject } = whereabouts();
  if (room) return roomScreen(app, room);
  if (page === "watch") return liveliestScreen(app);
  if (page === "rules") return rulesScreen(app, subject);
  return lobbyScreen(app);
}

/** @param {string} name */
async function rename(name) {
  if (!name || name === connection.welcome?.name) return;
  const [old, renamed] = [connection, connectAs(name)];
  await renamed.signedIn;
  connection = renamed;
  header.follow(connection);
  show();
  old.close();
}
