// Keeps a tap or a key from reaching a control that it was not meant for.

/** About the time that a person needs to see a change and stop. */
const REACTION_MS = 500;
const FINGERTIP_PX = 24;

/** Drops the second tap of a double tap, if the first has put something else under the finger. */
export function guardDoubleTaps() {
  /** @type {{click: MouseEvent, control: Element} | undefined} */
  let last;
  let isTouch = false;
  /** @param {MouseEvent} click */
  const onClick = (click) => {
    // A key's click has no `detail`.
    if (!click.detail || !(click.target instanceof Element)) return;
    const [first, control] = [last, click.target.closest("button, a") ?? click.target];
    last = { click, control };
    if (!first) return;
    // Browsers count a mouse's clicks, but not all count taps.
    const isSecondTap =
      isTouch &&
      click.timeStamp - first.click.timeStamp < REACTION_MS &&
      Math.hypot(click.x - first.click.x, click.y - first.click.y) < FINGERTIP_PX;
    const isCovered = first.control.closest("dialog") !== control.closest("dialog");
    if ((click.detail > 1 || isSecondTap) && (isCovered || !first.control.isConnected)) drop(click);
  };
  document.addEventListener(
    "pointerdown",
    ({ pointerType }) => (isTouch = pointerType === "touch"),
  );
  document.addEventListener("click", onClick, { capture: true });
}

/**
 * Gives a function that has a group ignore its buttons for a moment, and until `work` is done.
 * @param {HTMLElement} group
 */
export function createHold(group) {
  let holds = 0;
  group.addEventListener("click", (click) => holds > 0 && drop(click), { capture: true });
  group.addEventListener("keydown", (key) => key.repeat && key.key === "Enter" && drop(key));
  return async (/** @type {unknown} */ work = undefined) => {
    holds++;
    group.setAttribute("aria-disabled", "true");
    await Promise.allSettled([work, new Promise((done) => setTimeout(done, REACTION_MS))]);
    if (--holds === 0) group.removeAttribute("aria-disabled");
  };
}

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopPropagation();
}
