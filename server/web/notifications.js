// Toasts, error texts, and announcements for screen readers.

import { h } from "./dom.js";
import { serverText, t } from "./i18n.js";
import { RequestError } from "./net/connection.js";

const TOAST_MS = 5000;
const LINES_KEPT = 10;

const toast = h("p", { class: "toast", role: "alert" });
const announcer = h("div", { class: "visually-hidden", "aria-live": "polite", id: "announcer" });
export const liveRegions = [toast, announcer];

let toastTimer = 0;

/** @param {string} text */
export function showToast(text) {
  toast.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MS);
}

/** @param {unknown} error */
export function errorText(error) {
  if (!(error instanceof RequestError)) throw error;
  return error.response ? serverText(error.response) : t("connection.offline");
}

/** @param {unknown} error */
export function showError(error) {
  showToast(errorText(error));
}

/**
 * Says something to a screen reader alone.
 * @param {string} text
 */
export function announce(text) {
  announcer.append(h("p", {}, text));
  if (announcer.childElementCount > LINES_KEPT) announcer.firstChild?.remove();
}
