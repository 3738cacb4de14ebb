// The chat: its log, the field to type in, and a cue for a line that arrives out of sight.

/** @import { Chat } from "protocol" */
/** @import { App } from "../main.js" */

import { div, fill, h } from "../dom.js";
import { createForm } from "../forms.js";
import { t } from "../i18n.js";
import { createHold } from "../taps.js";
import { nameButton } from "../widgets.js";

const LINES_KEPT = 200;
const CUE_MS = 10_000;

/** @param {App} app */
export function createChat({ connection }) {
  const log = h("div", { role: "log", "aria-label": t("table.chat"), tabindex: 0 });
  const input = h("input", {
    placeholder: t("chat.prompt"),
    "aria-label": t("chat.prompt"),
    maxlength: 500,
    autocomplete: "off",
  });
  const send = async () => {
    const text = input.value;
    input.value = "";
    // Restore the text if it could not be sent.
    if (text.trim() && !(await chat.say(text))) input.value ||= text;
  };

  const goToChat = () => {
    cue.hidden = true;
    chat.element.scrollIntoView({ block: "nearest" });
  };
  const latest = h("button", { onclick: goToChat });
  const cue = h("div", { class: "chat-cue", role: "group", hidden: true }, latest);
  const holdCue = createHold(cue);
  let cueTimer = 0;

  /** @type {(name: Element, text: string) => import("../dom.js").Child[]} */
  const words = (name, text) => [h("strong", {}, name), " ", h("bdi", {}, text)];
  const form = createForm("input-group", send, input, h("button", {}, t("chat.send")));
  const chat = {
    element: div("panel chat", log, form, cue),
    /** @type {(text: string) => Promise<boolean>} The room's. Resolves to whether it was sent. */
    say: async () => false,
    scrollToEnd: () => (log.scrollTop = log.scrollHeight),

    /** @param {Chat} line */
    append(line) {
      const { from: name, player, text } = line;
      // Tab stops only at each speaker's latest line.
      for (const earlier of log.querySelectorAll("button"))
        if (earlier.dataset.player === player) earlier.tabIndex = -1;
      const entry = h("p", {}, words(nameButton({ name, player }), text));
      log.append(entry);
      if (log.childElementCount > LINES_KEPT) log.firstChild?.remove();
      chat.scrollToEnd();
      const isInSight = entry.getBoundingClientRect().bottom <= innerHeight;
      if (isInSight || player === connection.welcome?.player) return;
      fill(latest, words(nameButton({ name }), text));
      if (cue.hidden) holdCue();
      cue.hidden = false;
      clearTimeout(cueTimer);
      cueTimer = setTimeout(() => (cue.hidden = true), CUE_MS);
    },
  };
  return chat;
}
