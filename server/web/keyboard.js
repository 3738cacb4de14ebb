// The keyboard: shortcuts, and keeping the focus from falling to the page when the control that has it
// goes away. It never moves to another control, which would take a key that was meant for the first.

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

/** Whether the focus is in a field that holds text, which leaving the screen would lose. */
export function isTyping() {
  const field = document.activeElement;
  return Boolean(field?.matches(":read-write") && "value" in field && field.value);
}

const TAKES_KEYS = "dialog, textarea, select, input:not([type=range])";

/**
 * Adds shortcuts that work wherever the focus is, unless it is in a text field or a dialog.
 * @param {Record<string, (event: KeyboardEvent) => unknown>} shortcuts By `key`, with letters in
 * lower case. One that gives `false` leaves the key to others.
 * @param {AbortSignal} [signal]
 */
export function onKeys(shortcuts, signal) {
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    // A browser that fills a form in sends this event without a key.
    const { key = "", target } = event;
    // Many layouts need Alt or AltGr for a bracket.
    const isTyped = key.length === 1 && event.altKey && !/[a-z]/i.test(key);
    const isBrowsers = event.metaKey || ((event.ctrlKey || event.altKey) && !isTyped);
    const isTaken = target instanceof Element && target.closest(TAKES_KEYS);
    const act = shortcuts[key.length === 1 ? key.toLowerCase() : key];
    if (!act || isBrowsers || isTaken || event.defaultPrevented) return;
    if (act(event) !== false) event.preventDefault();
  };
  addEventListener("keydown", onKey, { signal });
}

/** @type {(label: string, key: string) => import("./dom.js").Attributes} For a control with a shortcut. */
export const shortcutHint = (label, key) => ({
  title: `${label} (${key})`,
  "aria-keyshortcuts": key,
});
