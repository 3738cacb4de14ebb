// Each seat's name, stats and clock. Clocks tick here, but only the server declares a timeout.

/** @import { State } from "protocol" */
/** @import { Renderer } from "../games/index.js" */

import { classes, div, h, refresh } from "../dom.js";
import { nameAt, playerKind, seatNote, timeLeft } from "../format.js";
import { t } from "../i18n.js";

const LOW_TIME_MS = 10_000;

/**
 * @param {number} count
 * @param {Renderer} renderer
 * @param {AbortSignal} signal
 */
export function createSeatPanels(count, renderer, signal) {
  const parts = Array.from({ length: count }, () => ({
    occupant: div("occupant"),
    clock: h("div", { class: "clock", role: "timer" }),
  }));
  const elements = parts.map(({ occupant, clock }) => h("div", {}, occupant, clock));
  /** @type {State | undefined} */
  let shown;
  let [shownAt, timer] = [0, 0];
  signal.addEventListener("abort", () => clearTimeout(timer));

  /** @param {State} state */
  function tick({ clock, turn }) {
    const spent = clock?.running ? performance.now() - shownAt : 0;
    for (const [seat, { clock: display }] of parts.entries()) {
      const left = (clock?.left_ms[seat] ?? 0) - (seat === turn ? spent : 0);
      [display.hidden, display.textContent] = [!clock, timeLeft(left)];
      display.classList.toggle("low", left < LOW_TIME_MS);
      if (seat === turn && clock?.running && left > 0)
        timer = setTimeout(() => shown && tick(shown), (left % 1000) + 1);
    }
  }

  /**
   * @param {State} state
   * @param {boolean} online Otherwise the clocks stand still.
   */
  function show(state, online) {
    if (state !== shown) [shown, shownAt] = [state, performance.now()];
    for (const [index, seat] of state.seats.entries()) {
      const isToMove = state.turn === index;
      const rank = state.result?.ranks[index];
      const place = rank && count > 2 && h("span", { class: "rank" }, t("table.rank", { rank }));
      const isOver = state.result || seat?.placed;
      const note = seat && (isOver && !seat.resigned ? playerKind(seat) : seatNote(seat));
      const facts = [place || renderer.stats?.(state, index), note].filter(Boolean);
      elements[index].className = classes({
        "seat-panel": true,
        "to-move": isToMove,
        winner: rank === 1,
      });
      refresh(
        parts[index].occupant,
        renderer.badge?.(state, index),
        h("strong", {}, h("bdi", {}, nameAt(state, index))),
        h("span", { class: "facts" }, ...facts.map((fact) => h("span", {}, fact))),
        isToMove && h("span", { class: "visually-hidden" }, t("seat.to_move")),
      );
    }
    clearTimeout(timer);
    if (online) tick(state);
  }
  return { elements, show };
}
