// The best accounts at each game.

/** @import { Leader } from "protocol" */
/** @import { App } from "../main.js" */

import { div, fill, h, paragraph } from "../dom.js";
import { ratingText } from "../format.js";
import { t } from "../i18n.js";
import { showError } from "../notifications.js";
import { profilePath } from "../routes.js";
import { gameTabs } from "../widgets.js";

/**
 * @param {App} app
 * @param {string} [shown]
 */
export function leadersScreen({ connection, games, signal }, shown) {
  const multiplayer = games.filter(({ seats }) => seats > 1);
  const game = shown ?? multiplayer[0].game;
  const board = h("section");
  const request = () => connection.request({ type: "leaders", game }).catch(showError);
  connection.listen((event) => {
    if (event.type === "leaders" && event.game === game) fill(board, table(event.players));
  }, signal);
  connection.nowAndOnReconnect(request, signal);
  const tabs = h("nav", { class: "row" }, gameTabs("leaders", multiplayer, game));
  return div("page narrow", div("heading", h("h1", {}, t("leaders.title")), tabs), board);
}

/** @param {Leader[]} players */
function table(players) {
  if (!players.length) return paragraph("empty", t("leaders.none"));
  const headings = ["#", t("leaders.player"), t("leaders.rating"), t("leaders.games")];
  /** @type {(leader: Leader, index: number) => HTMLElement} */
  const row = (leader, index) => {
    const name = [
      h("a", { href: profilePath(leader.name) }, h("bdi", {}, leader.name)),
      leader.bot && ` ${t("profile.bot")}`,
    ];
    const cells = [index + 1, name, ratingText(leader), leader.games];
    return h("tr", {}, ...cells.map((cell) => h("td", {}, cell)));
  };
  const head = h("thead", {}, h("tr", {}, ...headings.map((text) => h("th", {}, text))));
  return div(
    "panel stack",
    h("table", { class: "leaders" }, head, h("tbody", {}, players.map(row))),
    paragraph("muted", t("leaders.provisional")),
  );
}
