// Starts the app, and shows the screen that the address names.

/** @import { GameInfo } from "protocol" */
/** @import { Connection } from "./net/connection.js" */
/** @typedef {(name: string, password?: string) => Promise<Connection>} Rename Signs in as somebody else. */
/**
 * @typedef {object} App What a screen is given.
 * @property {Connection} connection
 * @property {GameInfo[]} games
 * @property {Rename} rename
 * @property {AbortSignal} until Aborted when the screen is left.
 */

import { fill, h } from "./dom.js";
import { createHeader } from "./header.js";
import { loadLanguage, t } from "./i18n.js";
import { connectAs } from "./net/identity.js";
import { allowSound, closeDialogs, explain, regions } from "./notices.js";
import { gateScreen } from "./screens/gate.js";
import { historyScreen, importScreen } from "./screens/history.js";
import { leadersScreen } from "./screens/leaders.js";
import { liveliestScreen } from "./screens/liveliest.js";
import { lobbyScreen } from "./screens/lobby.js";
import { profileScreen } from "./screens/profile.js";
import { quickScreen } from "./screens/quick.js";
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
const connecting = h("p", { class: "placeholder" }, t("connection.connecting"));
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
      show((app) => gateScreen(app, news.why));
    } else if (news.type === "offline") {
      // A page is not told why its socket was refused.
      fill(connecting, news.why ? explain(news.why) : t("connection.no_socket"));
    }
  });
}

function show(build = screen) {
  leaving.abort();
  leaving = new AbortController();
  closeDialogs();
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
  if (page === "leaders") return leadersScreen(app, subject);
  if (page === "player" && subject) return profileScreen(app, subject);
  if (page === "quick" && subject) return quickScreen(app, subject, detail);
  if (page === "import") return importScreen(app);
  if (page === "replay" && subject) return replayScreen(app, subject, Number(detail) || 0);
  return lobbyScreen(app);
}

/** @type {Rename} */
async function rename(name, password) {
  if (!password && (!name || name === connection.welcome?.name)) return connection;
  const [old, renamed] = [connection, connectAs(name, password)];
  // Somebody is looking, and would rather hear of a limit than wait it out.
  const putOff = new Promise((_, reject) =>
    renamed.listen((news) => news.type === "offline" && news.why && reject(news.why)),
  );
  await Promise.race([renamed.signedIn, putOff]).catch((refusal) => {
    renamed.close();
    throw refusal;
  });
  connection = renamed;
  follow(connection);
  if (isInside) show();
  else connection.ask({ type: "games" }).catch(() => {});
  old.close();
  return renamed;
}
