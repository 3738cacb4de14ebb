// Each seat's name, rating, stats, score in a series and clock.
// Clocks tick here, but only the server declares a timeout.

/** @import { Seat, State } from "protocol" */
/** @import { Renderer } from "../games/index.js" */

import { classes, div, h, refresh } from "../dom.js";
import {
  MINUTE_MS,
  playerKind,
  pointsText,
  ratingText,
  seatNote,
  signed,
  timeLeft,
  timeUntil,
} from "../format.js";
import { t } from "../i18n.js";
import { nameButton } from "../widgets.js";

const LOW_TIME_MS = 10_000;
const NEAR_DEADLINE_MS = 180 * MINUTE_MS;

/**
 * @param {number} count
 * @param {Pick<Renderer, "badge" | "stats" | "lastPlay">} renderer
 * @param {AbortSignal} signal
 */
export function createSeatPanels(count, renderer, signal) {
  const parts = Array.from({ length: count }, () => ({
    occupant: div("occupant"),
    clock: h("div", { class: "clock", role: "timer" }),
  }));
  const elements = parts.map(({ occupant, clock }) => h("div", {}, occupant, clock));
  /** @type {State["clock"]} */
  let shownClock;
  let [shownAt, timer] = [0, 0];
  signal.addEventListener("abort", () => clearTimeout(timer));

  /** @param {State} state */
  function tick(state) {
    const { clock, turn } = state;
    const spent = clock?.running ? performance.now() - shownAt : 0;
    for (const [seat, { clock: display }] of parts.entries()) {
      const left = (clock?.left_ms[seat] ?? 0) - (seat === turn ? spent : 0);
      display.hidden = !clock;
      if (display.textContent !== timeLeft(left)) display.textContent = timeLeft(left);
      display.classList.toggle("low", left < LOW_TIME_MS);
      if (seat === turn && clock?.running && left > 0)
        timer = setTimeout(tick, (left % 1000) + 1, state);
    }
  }

  /** @type {(turn: State["turn"], deadline: number) => void} */
  function tickDays(turn, deadline) {
    for (const [seat, { clock: display }] of parts.entries()) {
      [display.hidden, display.textContent] = [seat !== turn, timeUntil(deadline)];
      display.className = classes({
        "clock days": true,
        low: deadline - Date.now() < NEAR_DEADLINE_MS,
      });
    }
    timer = setTimeout(tickDays, MINUTE_MS, turn, deadline);
  }

  /**
   * @param {State} state
   * @param {boolean} online Otherwise the clocks stand still.
   */
  function show(state, online) {
    if (state.clock !== shownClock) [shownClock, shownAt] = [state.clock, performance.now()];
    for (const [index, seat] of state.seats.entries()) {
      const isToMove = state.turn === index;
      const rank = state.result?.ranks[index];
      const place = rank && count > 2 && h("span", { class: "rank" }, t("table.rank", { rank }));
      const isOver = state.result || seat?.placed;
      const note = seat && (isOver && !seat.resigned ? playerKind(seat) : seatNote(seat, state));
      // A table of four has room for only one of the two.
      const rating = seat && !(note && count > 2) && seatRating(seat);
      const facts = [place || renderer.stats?.(state, index), rating, note].filter(Boolean);
      elements[index].className = classes({
        "seat-panel": true,
        "to-move": isToMove,
        winner: rank === 1,
      });
      refresh(
        parts[index].occupant,
        renderer.badge?.(state, index),
        h("strong", {}, nameButton(seat ?? { name: t("seat.vacant") })),
        h("span", { class: "facts" }, ...facts.map((fact) => h("span", {}, fact))),
        state.series && seriesScore(state.series.scores[index]),
        renderer.lastPlay?.(state, index),
        isToMove && h("span", { class: "visually-hidden" }, t("seat.to_move")),
      );
    }
    clearTimeout(timer);
    if (state.deadline_ms && !state.result) tickDays(state.turn, state.deadline_ms);
    else if (online) tick(state);
  }
  return { elements, show };
}

/** @param {Seat} seat */
function seatRating(seat) {
  const change = seat.rating_change;
  const mark =
    change != null && h("b", { class: change < 0 ? "loss" : "gain" }, ` ${signed(change)}`);
  return seat.rating != null && h("span", { title: t("leaders.rating") }, ratingText(seat), mark);
}

/** @param {number} score */
function seriesScore(score) {
  const points = pointsText(score);
  const label = t("series.points", { points });
  return h("span", { class: "score", role: "img", "aria-label": label, title: label }, points);
}
