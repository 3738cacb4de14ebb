// A room's chat: its log, and the field to type in.

/** @import { Chat } from "protocol" */

import { div, h } from "../dom.js";
import { createForm } from "../forms.js";
import { t } from "../i18n.js";

const LINES_KEPT = 200;

/** @param {(text: string) => Promise<boolean>} say Resolves to whether it was sent. */
export function createChat(say) {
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
    if (text.trim() && !(await say(text))) input.value ||= text;
  };
  return {
    element: div(
      "panel chat",
      log,
      createForm("input-group", send, input, h("button", {}, t("chat.send"))),
    ),

    /** @param {Chat} line */
    append({ from, text }) {
      log.append(h("p", {}, h("strong", {}, h("bdi", {}, from)), " ", h("bdi", {}, text)));
      if (log.childElementCount > LINES_KEPT) log.firstChild?.remove();
      log.scrollTop = log.scrollHeight;
    },
  };
}
