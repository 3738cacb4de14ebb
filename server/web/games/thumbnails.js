// A small picture for each game.

import { h, svg } from "../dom.js";
import { cardFace } from "./cards.js";
import { at, gridLines } from "./grid.js";
import { boxSprite, paperSprite, playerSprite } from "./paper-sprites.js";
import { stone } from "./stones.js";

/**
 * @param {string[]} rows
 * @param {number} radius
 */
function stones(rows, radius) {
  return rows.flatMap((row, y) =>
    [...row].flatMap((sign, x) => (sign === "." ? [] : at({ x, y }, stone(sign, radius)))),
  );
}

/**
 * Each is five units wide and three high; a square one shows the middle.
 * @type {Record<string, () => Element[]>}
 */
const PICTURES = {
  sevens: () =>
    ["6C", "7H", "8S"].map((card, index) =>
      svg(
        "g",
        {
          transform: `translate(2.5 4.6) rotate(${19 * (index - 1)}) scale(.029) translate(-25 -143)`,
        },
        cardFace(card),
      ),
    ),
  othello: () => [gridLines(5), ...stones(["..x..", ".oxo.", "..xo."], 0.41)],
  gomoku: () => [
    svg("g", { transform: "translate(-.5 -.5)" }, gridLines(6)),
    ...stones(["..ox.", ".oxo.", ".x..."], 0.46),
  ],
  paper: () => [
    gridLines(5),
    at({ x: 1, y: 0 }, boxSprite(false)),
    at({ x: 2, y: 1 }, playerSprite()),
    at({ x: 3, y: 0 }, paperSprite(3)),
    at({ x: 1, y: 2 }, paperSprite(1)),
    at({ x: 3, y: 2 }, boxSprite(true)),
  ],
};

/** @param {string} game */
export function thumbnail(game) {
  const picture = Object.hasOwn(PICTURES, game) ? PICTURES[game]() : [];
  const frame = {
    viewBox: "0 0 5 3",
    preserveAspectRatio: "xMidYMid slice",
    "aria-hidden": "true",
  };
  return h("span", { class: "thumbnail", "data-game": game }, svg("svg", frame, picture));
}
