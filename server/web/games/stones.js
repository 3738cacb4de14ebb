// The black and white pieces that othello and gomoku share.

/** @import { State } from "protocol" */

import { svg } from "../dom.js";
import { t } from "../i18n.js";
import { badge } from "./badge.js";

/**
 * @param {string} sign `x` or `o`.
 * @param {number} radius
 */
export function stone(sign, radius) {
  const shadow = svg("circle", { class: "shadow", r: radius, cx: 0.02, cy: 0.04 });
  const face = svg("circle", { class: sign === "x" ? "black" : "white", r: radius });
  return svg("g", {}, shadow, face);
}

/** @param {string} sign */
export function colourName(sign) {
  return { x: t("board.black"), o: t("board.white") }[sign] ?? t("board.empty");
}

/**
 * @param {string} sign
 * @param {number} [count]
 */
export function stoneBadge(sign, count) {
  const label = count === undefined ? colourName(sign) : `${colourName(sign)} ${count}`;
  return badge(sign === "x" ? "black" : "white", label, count);
}

/** @param {State} state */
export function lastPlaced({ moves }) {
  return moves.findLast((move) => /^[a-z]\d+$/.test(move));
}
