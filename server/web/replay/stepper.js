// The buttons, the slider and the keys that move through a game.

import { button, div, h } from "../dom.js";
import { t } from "../i18n.js";

/**
 * @param {number} last
 * @param {(ply: number) => void} show
 * @param {AbortSignal} signal
 */
export function createStepper(last, show, signal) {
  const slider = h("input", {
    type: "range",
    min: 0,
    max: last,
    "aria-label": t("replay.position"),
  });
  /** @param {number} ply */
  const goTo = (ply) => {
    // The slider keeps it within the game.
    slider.valueAsNumber = ply;
    show(slider.valueAsNumber);
  };
  /** @type {[sign: string, label: string, key: string, by: number][]} */
  const steps = [
    ["«", t("replay.first"), "Home", -last],
    ["‹", t("replay.back"), "ArrowLeft", -1],
    ["›", t("replay.next"), "ArrowRight", 1],
    ["»", t("replay.last"), "End", last],
  ];
  const [first, back, next, end] = steps.map(([sign, label, , by]) =>
    button(sign, () => goTo(slider.valueAsNumber + by), { "aria-label": label, title: label }),
  );
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const step = steps.find(([, , key]) => key === event.key);
    const isForOther =
      event.target instanceof Element && event.target.closest("input, dialog, .cells");
    if (!step || isForOther || event.altKey || event.metaKey) return;
    event.preventDefault();
    goTo(slider.valueAsNumber + step[3]);
  };
  addEventListener("keydown", onKey, { signal });
  return {
    element: div("stepper", first, back, slider, next, end),
    goTo,
    get ply() {
      return slider.valueAsNumber;
    },
  };
}
