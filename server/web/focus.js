// Keeps the keyboard's focus from falling to the page when the control that has it goes away.
// It never moves to another control, which would take a key that was meant for the first.

/** @type {Element[]} The element that last had the focus, and its ancestors then. */
let trail = [];

/** For a part that takes the focus, without acting on Enter, when a control near it is removed. */
export const FOCUS_HOME = { tabindex: -1, "data-focus-home": true };

export function keepFocus() {
  document.addEventListener("focusin", (event) => {
    trail = event.composedPath().filter((node) => node instanceof Element);
  });
  const changes = { subtree: true, childList: true, attributeFilter: ["hidden", "disabled"] };
  new MutationObserver(restoreFocus).observe(document.body, changes);
  // A click on plain text gives the focus up on purpose.
  document.addEventListener("pointerdown", () => (trail = []));
}

/**
 * @param {Element} within
 * @returns {boolean} Whether it has a home.
 */
export function focusHome(within) {
  const homes = [within, ...within.querySelectorAll("[data-focus-home]")];
  return homes.some((one) => one.matches("[data-focus-home]") && tryFocus(one));
}

function restoreFocus() {
  const [lost, ...ancestors] = trail;
  const active = document.activeElement ?? document.body;
  if (!lost || (active !== document.body && isUsable(active))) return;
  const remaining = ancestors.filter((one) => one.closest("main, dialog") && isUsable(one));
  const key = `[data-key="${CSS.escape(lost.getAttribute("data-key") ?? "")}"]`;
  if (tryFocus(lost) || tryFocus(remaining[0]?.querySelector(key))) return;
  const main = document.querySelector("main");
  if (!main || [...remaining, main].some(focusHome)) return;
  const nearest = remaining[0] ?? main;
  if (!nearest.hasAttribute("tabindex")) nearest.setAttribute("tabindex", "-1");
  tryFocus(nearest);
}

/** @param {Element} element */
function isUsable(element) {
  return element.getClientRects().length > 0 && !element.matches(":disabled");
}

/** @param {Element | null | undefined} element */
function tryFocus(element) {
  if (!(element instanceof HTMLElement) || !isUsable(element)) return false;
  element.focus({ preventScroll: true });
  return document.activeElement === element;
}
