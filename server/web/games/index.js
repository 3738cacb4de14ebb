// The drawing of each game. None holds a rule: each shows the view and offers what is in `legal`.

/** @import { State } from "protocol" */
/**
 * @typedef {object} Hooks
 * @property {(move: string) => void} play
 * @property {HTMLElement[]} plates By seat.
 * @property {AbortSignal} until
 */
/**
 * @typedef {object} Drawing
 * @property {(hooks: Hooks) => {element: Element, show: (state: State, last?: State) => void}} create
 * @property {boolean} [seatsPlayers] Whether it places the plates itself.
 * @property {(state: State, seat: number) => Element | undefined} [badge] The seat's colour or score.
 * @property {(state: State, seat: number) => string} [standing]
 * @property {(state: State) => string | undefined} [remark] What a glance at it would not tell.
 * @property {(state: State) => Element[][]} [hands] By seat, in a replay.
 * @property {(move: string) => string} [written] For the list of moves.
 * @property {(move: string) => string} [spoken] For a screen reader.
 */

import { button, h, refresh } from "../dom.js";
import { t } from "../i18n.js";
import { gomoku } from "./gomoku.js";
import { othello } from "./othello.js";
import { paper } from "./paper.js";
import { sevens } from "./sevens.js";

const DRAWINGS = new Map(Object.entries({ gomoku, othello, paper, sevens }));

/**
 * A game that has no drawing can still be played.
 * @type {Drawing}
 */
const undrawn = {
  create({ play }) {
    const element = h("div", { class: "panel" });
    /** @param {State} state */
    const show = ({ view, legal }) =>
      refresh(
        element,
        h("pre", {}, JSON.stringify(view, null, 1)),
        legal.map((move) => button(move, () => play(move))),
      );
    return { element, show };
  },
};

/** @param {string} game */
export function drawingOf(game) {
  return DRAWINGS.get(game) ?? undrawn;
}

/**
 * @param {Drawing} drawing
 * @param {string} move
 */
export function writtenMove(drawing, move) {
  return move === "pass" ? t("table.pass") : (drawing.written?.(move) ?? move);
}
