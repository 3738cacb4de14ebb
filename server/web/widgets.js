// Small pieces that several screens show.

import { h } from "./dom.js";
import { nameOf, t } from "./i18n.js";
import { errorText } from "./notifications.js";

/**
 * A link that looks like a button.
 * @param {string} href
 * @param {string} label
 * @param {import("./dom.js").Attributes} [attributes]
 */
export function linkButton(href, label, attributes) {
  return h("a", { href, class: "button", ...attributes }, label);
}

export const lobbyLink = () => linkButton("./", t("room.to_lobby"));

/** @param {unknown} error Why the screen cannot be shown. */
export function errorPage(error) {
  return h("div", { class: "placeholder" }, h("h1", {}, errorText(error)), lobbyLink());
}

/**
 * A link to `#page/GAME` for each game.
 * @param {string} page
 * @param {{game: string}[]} games
 * @param {string} current
 */
export function gameTabs(page, games, current) {
  return games.map(({ game }) =>
    linkButton(`#${page}/${game}`, nameOf(game), { "aria-current": game === current && "page" }),
  );
}
