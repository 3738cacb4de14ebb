// The buttons, the slider and the keys that move through a game.

import { button, div, h } from "../dom.js";
import { t } from "../i18n.js";
import { onKeys, shortcutHint } from "../keyboard.js";

/** These have their own use for the arrows, Home and End. The brackets work there too. */
const TAKES_ARROWS = ".cells, .hand, .chat";

/**
 * @param {(ply: number) => void} onStep
 * @param {AbortSignal} signal
 */
export function createStepper(onStep, signal, mayUseArrows = true) {
  const slider = h("input", { type: "range", min: 0, max: 0, "aria-label": t("replay.position") });
  /** @param {number} ply */
  const goTo = (ply) => {
    slider.valueAsNumber = Math.max(0, Math.min(ply, Number(slider.max)));
    onStep(slider.valueAsNumber);
  };
  const stepBy = (/** @type {number} */ by) => () => goTo(slider.valueAsNumber + by);
  /** @type {[sign: string, label: string, key: string, by: number][]} */
  const steps = [
    ["«", t("replay.first"), "Home", -Infinity],
    ["‹", t("replay.back"), "[", -1],
    ["›", t("replay.next"), "]", 1],
    ["»", t("replay.last"), "End", Infinity],
  ];
  const [first, back, next, end] = steps.map(([sign, label, key, by]) =>
    button(sign, stepBy(by), { "aria-label": label, ...shortcutHint(label, key) }),
  );
  slider.addEventListener("input", () => onStep(slider.valueAsNumber));

  /** @type {(by: number) => (event: KeyboardEvent) => unknown} */
  const unlessTaken =
    (by) =>
    ({ target }) =>
      !(target instanceof Element && target.closest(TAKES_ARROWS)) && stepBy(by)();
  const arrows = { ArrowLeft: unlessTaken(-1), ArrowRight: unlessTaken(1) };
  const ends = { Home: unlessTaken(-Infinity), End: unlessTaken(Infinity) };
  onKeys({ "[": stepBy(-1), "]": stepBy(1), ...ends, ...(mayUseArrows && arrows) }, signal);
  return {
    element: div("stepper", first, back, slider, next, end),
    end,
    goTo,
    /** @type {(ply: number, last: number) => void} Sets the slider, and tells nobody. */
    show(ply, last) {
      slider.max = `${last}`;
      slider.valueAsNumber = ply;
    },
    get ply() {
      return slider.valueAsNumber;
    },
  };
}
