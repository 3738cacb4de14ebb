// The best accounts at each game.

/** @import { Leader } from "protocol" */
/** @import { App } from "../main.js" */

import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { complain } from "../notices.js";
import { profilePath } from "../site.js";
import { gameTabs } from "../widgets.js";
import { figure } from "../wording.js";

/**
 * @param {App} app
 * @param {string} [shown]
 */
export function leadersScreen({ connection, games, until }, shown) {
  const contested = games.filter(({ seats }) => seats > 1);
  const game = shown ?? contested[0].game;
  const board = h("section");
  const ask = () => connection.ask({ type: "leaders", game }).catch(complain);
  connection.listen((news) => {
    if (news.type === "leaders" && news.game === game) fill(board, table(news.players));
  }, until);
  connection.nowAndOnReconnect(ask, until);
  const tabs = h("nav", { class: "row" }, gameTabs("leaders", contested, game));
  return h(
    "div",
    { class: "page narrow" },
    h("div", { class: "heading" }, h("h1", {}, t("leaders.title")), tabs),
    board,
  );
}

/** @param {Leader[]} players */
function table(players) {
  if (!players.length) return h("p", { class: "empty" }, t("club.no_leaders"));
  const headings = ["#", t("club.player"), t("club.rating"), t("club.games")];
  /** @type {(leader: Leader, index: number) => HTMLElement} */
  const row = (leader, index) => {
    const name = [
      h("a", { href: profilePath(leader.name) }, h("bdi", {}, leader.name)),
      leader.bot && ` ${t("profile.bot")}`,
    ];
    return h(
      "tr",
      {},
      [index + 1, name, figure(leader), leader.games].map((cell) => h("td", {}, cell)),
    );
  };
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      headings.map((text) => h("th", {}, text)),
    ),
  );
  return h(
    "div",
    { class: "panel stack" },
    h("table", { class: "leaders" }, head, h("tbody", {}, players.map(row))),
    h("p", { class: "muted" }, t("leaders.provisional")),
  );
}
