// Each seat's name plate, with a clock that ticks between states. Only the server calls time.

/** @import { State } from "protocol" */
/** @import { Drawing } from "../games/index.js" */

import { classes, h, refresh } from "../dom.js";
import { t } from "../i18n.js";
import { kindOf, nameAt, seatNote, timeLeft } from "../wording.js";

const LOW_TIME_MS = 10_000;

/**
 * @param {number} count
 * @param {Drawing} drawing
 * @param {AbortSignal} until
 */
export function createPlates(count, drawing, until) {
  const parts = Array.from({ length: count }, () => ({
    who: h("div", { class: "occupant" }),
    clock: h("div", { class: "clock", role: "timer" }),
  }));
  const elements = parts.map(({ who, clock }) => h("div", {}, who, clock));
  /** @type {State | undefined} */
  let shown;
  let [shownAt, timer] = [0, 0];
  until.addEventListener("abort", () => clearTimeout(timer));

  /** @param {State} state */
  function tick({ clock, turn }) {
    const spent = clock?.running ? performance.now() - shownAt : 0;
    for (const [seat, { clock: face }] of parts.entries()) {
      const left = (clock?.left_ms[seat] ?? 0) - (seat === turn ? spent : 0);
      [face.hidden, face.textContent] = [!clock, timeLeft(left)];
      face.classList.toggle("low", left < LOW_TIME_MS);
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
      const place = rank && count > 2 && t("table.rank", { rank });
      const note = seat && (state.result ? kindOf(seat) : seatNote(seat));
      const facts = [drawing.standing?.(state, index), note].filter(Boolean);
      elements[index].className = classes({ plate: true, "to-move": isToMove, winner: rank === 1 });
      refresh(
        parts[index].who,
        drawing.badge?.(state, index),
        h(
          "div",
          {},
          h(
            "strong",
            {},
            place && h("span", { class: "place" }, place),
            h("bdi", {}, nameAt(state, index)),
          ),
          h(
            "span",
            { class: "facts" },
            facts.map((fact) => h("span", {}, fact)),
          ),
          isToMove && h("span", { class: "unseen" }, t("seat.to_move")),
        ),
      );
    }
    clearTimeout(timer);
    if (online) tick(state);
  }
  return { elements, show };
}
