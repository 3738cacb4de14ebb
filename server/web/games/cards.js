// Playing cards, drawn 50 units wide and 70 high.

import { svg } from "../dom.js";
import { find, t } from "../i18n.js";

export const [WIDTH, HEIGHT] = [50, 70];
export const SUITS = [..."SHDC"];
export const FACES = "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ");
export const JOKER = "JK";

const [COLUMN, ROW] = [WIDTH + 3, HEIGHT + 8];
/** Where each card lies in sevens, within `TABLE_BOX`. */
export const PLACES = SUITS.flatMap((suit, row) =>
  FACES.map((face, column) => ({ card: face + suit, x: column * COLUMN, y: row * ROW })),
);
export const TABLE_BOX = `0 0 ${FACES.length * COLUMN - 3} ${SUITS.length * ROW - 8}`;

/**
 * Each in a box of 100 units. The joker's is a star.
 * @type {Record<string, string>}
 */
const SHAPES = {
  S: "M50 4C24 30 8 43 8 59c0 12 9 19 19 19 8 0 15-4 19-10-1 12-5 20-12 27h32c-7-7-11-15-12-27 4 6 11 10 19 10 10 0 19-7 19-19C92 43 76 30 50 4z",
  H: "M50 92C20 64 6 50 6 33 6 19 17 10 29 10c9 0 17 5 21 14 4-9 12-14 21-14 12 0 23 9 23 23 0 17-14 31-44 59z",
  D: "M50 2Q66 30 88 50 66 70 50 98 34 70 12 50 34 30 50 2z",
  C: "M50 5a20 20 0 0 0-15 34 20 20 0 1 0 11 30c-1 12-5 19-12 26h32c-7-7-11-14-12-26a20 20 0 1 0 11-30A20 20 0 0 0 50 5z",
  K: "M50 4l13 32 35 2-27 22 9 34-30-19-30 19 9-34L2 38l35-2z",
};
/** @type {Record<string, string>} */
const SIGNS = { S: "♠", H: "♥", D: "♦", C: "♣" };

/** @param {string} card */
export function cardFace(card) {
  const [face, suit] = card === JOKER ? [card, "K"] : [card.slice(0, -1), card.slice(-1)];
  return svg(
    "g",
    { class: `card suit-${suit}` },
    svg("rect", { x: 0.5, y: 0.5, width: WIDTH - 1, height: HEIGHT - 1, rx: 5 }),
    svg("text", { x: WIDTH / 2, y: 29 }, face),
    svg("path", { d: SHAPES[suit], transform: "translate(11 35) scale(.28)" }),
  );
}

/**
 * A move with signs for its suits: `8♠`.
 * @param {string} move
 */
export function written(move) {
  return move.replace(/[SHDC]$/, (suit) => `${SIGNS[suit]}\uFE0E`);
}

/**
 * A card or a joker's play in words.
 * @param {string} move
 * @returns {string}
 */
export function spoken(move) {
  if (move === JOKER) return t("table.cards.joker");
  if (move.startsWith(`${JOKER}:`)) return t("cards.joker_for", { card: spoken(move.slice(3)) });
  const face = move.slice(0, -1);
  return find(`cards.suit.${move.slice(-1)}`, { face: find(`cards.face.${face}`) ?? face }) ?? move;
}
