// Modal dialogs.

/** @import { Child } from "./dom.js" */

import { button, div, h } from "./dom.js";
import { t } from "./i18n.js";

/**
 * Opens a dialog, which goes away when it is closed or its backdrop is clicked.
 * @param {string} title
 * @param {...(Child | Child[])} content
 */
export function openDialog(title, ...content) {
  const close = button("×", () => dialog.close(), {
    class: "icon",
    "aria-label": t("dialog.close"),
  });
  const body = div("dialog-body", h("h2", {}, title), ...content, close);
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, body);
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/**
 * Asks for one of a few answers, and calls the one chosen.
 * @param {string} question
 * @param {[label: string, act: () => unknown][]} choices
 */
export function openChoice(question, choices) {
  /** @param {() => unknown} act */
  const closing = (act) => () => {
    dialog.close();
    act();
  };
  const buttons = choices.map(([label, act]) => button(label, closing(act)));
  const dialog = openDialog(question, div("row", buttons));
}
