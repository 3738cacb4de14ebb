// Small pieces that several screens show.

import { div, h, paragraph, svg } from "./dom.js";
import { thumbnail } from "./games/thumbnails.js";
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
  return div("placeholder", h("h1", {}, errorText(error)), lobbyLink());
}

/**
 * A link to `#page/GAME` for each game.
 * @param {string} page
 * @param {{game: string}[]} games
 * @param {string} [current]
 */
export function gameTabs(page, games, current) {
  return games.map(({ game }) =>
    linkButton(`#${page}/${game}`, nameOf(game), { "aria-current": game === current && "page" }),
  );
}

/** @type {(label: string, width: number, height: number) => SVGSVGElement} Stretches to its box. */
export function chart(label, width, height) {
  const viewBox = `0 0 ${width} ${height}`;
  return svg("svg", { viewBox, preserveAspectRatio: "none", role: "img", "aria-label": label });
}

/** @type {(game: string, title: import("./dom.js").Child[], facts: string, action: Element) => Element} */
export function gameRow(game, title, facts, action) {
  const text = h("div", {}, h("p", {}, title), paragraph("muted", facts));
  return h("li", {}, thumbnail(game), text, action);
}
