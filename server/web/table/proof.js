// After a card game: whether the deal was the one that the server committed to.

/** @import { State } from "protocol" */

import { canCheckHere, checkDeal, seenOf } from "../deal.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { ROOT, roomPath } from "../site.js";

/** @param {State} state */
export function dealProof(state) {
  const element = h("p", { class: "proof muted" });
  if (canCheckHere()) {
    checkDeal(state).then((finding) => {
      const texts = {
        proven: t("deal.proven"),
        consistent: t("deal.consistent"),
        broken: t("deal.broken"),
      };
      element.classList.toggle("fault", finding === "broken");
      fill(element, texts[finding]);
    });
  } else {
    const seen = seenOf(state.room);
    // This is to be pasted into a shell, so the server's word goes in only as hex digits.
    const flags = seen
      ? ` --commitment ${seen.commitment.replace(/[^0-9a-f]/g, "")} --nonce ${seen.nonce}`
      : "";
    fill(
      element,
      t("deal.by_command"),
      " ",
      h("code", {}, `parlor verify ${ROOT.href}${roomPath(state.room)}${flags}`),
    );
  }
  return element;
}
