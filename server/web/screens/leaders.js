// The best accounts at each game.

/** @import { Leader } from "protocol" */
/** @import { App } from "../main.js" */

import { div, fill, h, paragraph, refresh } from "../dom.js";
import { ratingText } from "../format.js";
import { t } from "../i18n.js";
import { showError } from "../notifications.js";
import { gameTabs, nameButton } from "../widgets.js";

/**
 * @param {App} app
 * @param {string} [wanted] By default, the game that has the most leaders.
 */
export function leadersScreen({ connection, games, signal }, wanted) {
  const multiplayer = games.filter(({ seats }) => seats > 1);
  const [tabs, board] = [
    h("nav", { class: "row" }, gameTabs("leaders", multiplayer, wanted)),
    h("section"),
  ];
  const show = async () => {
    const asked = wanted ? [wanted] : multiplayer.map(({ game }) => game);
    const answers = await Promise.all(
      asked.map((game) => connection.query({ type: "leaders", game })),
    );
    const [{ game, players }] = answers.sort((a, b) => b.players.length - a.players.length);
    refresh(tabs, gameTabs("leaders", multiplayer, game));
    fill(board, table(players));
  };
  connection.nowAndOnReconnect(() => show().catch(showError), signal);
  return div("page narrow", div("heading", h("h1", {}, t("leaders.title")), tabs), board);
}

/** @param {Leader[]} players */
function table(players) {
  if (!players.length) return paragraph("empty", t("leaders.none"));
  const headings = ["#", t("leaders.player"), t("leaders.rating"), t("leaders.games")];
  /** @type {(leader: Leader, index: number) => HTMLElement} */
  const row = (leader, index) => {
    const name = [nameButton(leader), leader.bot && ` ${t("profile.bot")}`];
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
