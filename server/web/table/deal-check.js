// After a card game: whether the deal was the one that the server committed to.

/** @import { State } from "protocol" */

import { canCheckHere, checkDeal, dealRecord } from "../deal.js";
import { fill, h, paragraph } from "../dom.js";
import { t } from "../i18n.js";
import { ROOT, roomPath } from "../routes.js";

/** @param {State} state */
export function dealCheck(state) {
  const element = paragraph("deal-check muted");
  if (canCheckHere()) {
    checkDeal(state).then((outcome) => {
      const texts = {
        proven: t("deal.proven"),
        consistent: t("deal.consistent"),
        broken: t("deal.broken"),
      };
      element.classList.toggle("error", outcome === "broken");
      fill(element, texts[outcome]);
    });
  } else {
    const record = dealRecord(state.room);
    // This is to be pasted into a shell, so the server's word goes in only as hex digits.
    const flags = record
      ? ` --commitment ${record.commitment.replace(/[^0-9a-f]/g, "")} --nonce ${record.nonce}`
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
