// Puts gomoku's opening rules into words: their moves, and what each step asks for.

/** @import { GomokuView, State } from "protocol" */

import { nameAt } from "../format.js";
import { t } from "../i18n.js";
import { colourName } from "./pieces.js";

export const viewOf = (/** @type {State} */ state) => /** @type {GomokuView} */ (state.view);

/** @param {string} move */
export function moveName(move) {
  const [word, point] = move.split(":");
  /** @type {Record<string, string>} */
  const names = {
    black: t("table.swap2.black"),
    white: t("table.swap2.white"),
    two: t("table.swap2.two"),
    ten: t("table.renju.ten"),
    n: t("table.renju.number", { count: point }),
    offer: t("table.renju.offer", { point }),
    keep: t("table.renju.keep", { point }),
  };
  return names[word] ?? move;
}

/** @type {(state: State, move: string) => string} For its button. */
export function choiceLabel(state, move) {
  const { step } = viewOf(state);
  if (move.startsWith("n:")) return move.slice(2);
  if (!step || (move !== "black" && move !== "white")) return moveName(move);
  const colour = colourName(move === "black" ? "x" : "o");
  const isKept = (move === "black") === (step.black === state.turn);
  return isKept ? t("table.renju.stay", { colour }) : t("table.renju.swap", { colour });
}

/** @param {State} state What the opening, or a pass, means for whoever is to move. */
export function comment(state) {
  const { black, next, step } = viewOf(state);
  if (state.result) return undefined;
  if (step) return stepText(state, step);
  if (state.moves.at(-1) === "pass")
    return t("table.renju.passed", { name: nameAt(state, state.movers?.at(-1) ?? -1) });
  if (black != null) return undefined;
  return next
    ? t("gomoku.opening", { colour: colourName(next === "black" ? "x" : "o") })
    : t("gomoku.choosing");
}

/** @type {(state: State, step: NonNullable<GomokuView["step"]>) => string | undefined} */
function stepText(state, { action, square, offers }) {
  const { board, offered } = viewOf(state);
  // Nobody passes in the opening, so the colours still alternate.
  const stones = board.join("").replaceAll(".", "").length;
  const task = {
    place: square === 1 ? "centre" : square ? "square" : "anywhere",
    choose: offers ? "choose_offerer" : state.legal.includes("ten") ? "choose_or_ten" : "choose",
    declare: "declare",
    offer: "offer",
    keep: "keep",
  }[action];
  const args = {
    colour: colourName("xo"[stones % 2]),
    side: square,
    count: offers,
    number: (offered?.length ?? 0) + 1,
  };
  if (!task) return undefined;
  return state.legal.length
    ? t(`table.renju.own.${task}`, args)
    : t(`table.renju.theirs.${task}`, args);
}
