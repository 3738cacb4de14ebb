// Ways to get the person's attention: a passing notice, a dialog, a screen reader, a chime.

/** @import { Child } from "./dom.js" */

import { button, h } from "./dom.js";
import { said, t } from "./i18n.js";
import { Refusal } from "./net/connection.js";
import { recall } from "./storage.js";

const NOTICE_MS = 5000;
const LINES_KEPT = 10;

const toast = h("p", { class: "toast", role: "alert" });
const announcer = h("div", { class: "unseen", "aria-live": "polite", id: "announcer" });
export const regions = [toast, announcer];

let toastTimer = 0;

/** @param {string} text */
export function notify(text) {
  toast.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), NOTICE_MS);
}

/** @param {unknown} error */
export function explain(error) {
  if (!(error instanceof Refusal)) throw error;
  return error.sent ? said(error.sent) : t("connection.offline");
}

/** @param {unknown} error */
export function complain(error) {
  notify(explain(error));
}

/**
 * Says something to a screen reader alone.
 * @param {string} text
 */
export function announce(text) {
  announcer.append(h("p", {}, text));
  if (announcer.childElementCount > LINES_KEPT) announcer.firstChild?.remove();
}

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
  const body = h("div", { class: "dialog-body" }, h("h2", {}, title), ...content, close);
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
 * @param {[label: string, act: () => unknown][]} answers
 */
export function choose(question, answers) {
  /** @param {() => unknown} act */
  const closing = (act) => () => {
    dialog.close();
    act();
  };
  const buttons = answers.map(([label, act]) => button(label, closing(act)));
  const dialog = openDialog(question, h("div", { class: "row" }, buttons));
}

/** @type {AudioContext | undefined} */
let audio;

/** Browsers allow sound only after a touch or a key, so this is called on each. */
export function allowSound() {
  if ("AudioContext" in window) audio ??= new AudioContext();
  audio?.resume().catch(() => {});
}

export function chime() {
  if (audio?.state !== "running" || recall("muted", false)) return;
  for (const [index, frequency] of [660, 880].entries()) {
    const start = audio.currentTime + index * 0.09;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.12, start).exponentialRampToValueAtTime(0.001, start + 0.25);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.25);
  }
}
