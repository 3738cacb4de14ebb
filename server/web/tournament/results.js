// A director's results: typed one after another down the pairings, or set for one board in a dialog.

/** @import { Direct, Event } from "./event.js" */
/** @typedef {{round: number, board: number}} Place */

import { closeDialogs, confirmed, openDialog } from "../dialogs.js";
import { button, div, fill, h, paragraph } from "../dom.js";
import { joinList } from "../format.js";
import { checkbox, createErrorLine, createForm, labelled, requestForm } from "../forms.js";
import { shownName, t } from "../i18n.js";
import { errorText } from "../notifications.js";
import { boardText, scoreText } from "./event.js";
import { orderForm } from "./order-form.js";
import { readResult } from "./read-result.js";

/** @param {Event} event */
export const resultHint = ({ discs, seats }) =>
  seats > 2 ? t("direct.type_ranks") : discs ? t("direct.type_discs") : t("direct.type_score");

/** @type {() => HTMLInputElement[]} Those of the round that is shown. */
export const resultInputs = () => [
  .../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll(".pairings input")),
];

/** @type {(event: Event, place: Place, seats: number, direct: Direct) => HTMLElement} */
export function createResultField(event, place, seats, direct) {
  const errorLine = createErrorLine();
  const label = `${t("tournament.result")}: ${boardText(place)}`;
  const input = h("input", { "aria-label": label, autocomplete: "off", required: true });
  const send = () => {
    const result = readResult(input.value, seats, event.discs);
    fill(errorLine, !result && t("direct.unreadable"));
    if (!result) return input.select();
    direct({ action: "result", ...place, ...result }).catch((error) =>
      fill(errorLine, errorText(error)),
    );
    // At once, and never back at a refusal, so that a quick typist's next keys reach the next board.
    const inputs = resultInputs();
    const next = inputs[inputs.indexOf(input) + 1] ?? inputs.find(({ value }) => !value);
    next?.focus();
    next?.select();
  };
  return createForm("", send, input, errorLine);
}

/** @type {(event: Event, place: Place, direct: Direct) => void} */
export function openResult(event, place, direct) {
  const board = event.rounds[place.round - 1][place.board - 1];
  const { room, ranks, absent = [] } = board;
  const names = board.names.map(shownName);
  const value = absent.length && names.length < 3 ? "" : scoreText(board);
  const input = h("input", { value, autocomplete: "off" });
  /** @param {Record<string, string>} values */
  const save = async (values) => {
    const absent = [...names.keys()].filter((seat) => values[`absent.${seat}`]);
    // A forfeit leaves a board game nothing to play for.
    const isDecided = absent.length > 0 && (names.length < 3 || !input.value.trim());
    const result = isDecided ? {} : readResult(input.value, names.length, event.discs);
    if (!result) {
      input.setCustomValidity(t("direct.unreadable"));
      input.reportValidity();
      return input.setCustomValidity("");
    }
    const question = t("direct.settle");
    if (room && !ranks && !(await confirmed(question, t("quick.cancel"), t("direct.save")))) return;
    await direct({ action: "result", ...place, ...result, absent });
    closeDialogs();
  };
  /** @type {(label: string, typed: string) => HTMLElement} For those who have no keyboard. */
  const shortcut = (label, typed) => button(label, () => (input.value = typed));
  const form = requestForm(
    t("direct.save"),
    save,
    labelled(t("tournament.result"), input),
    paragraph("muted", resultHint(event)),
    names.length < 3 &&
      !event.discs &&
      div(
        "row even",
        shortcut(t("headline.win", { name: names[0] }), "1–0"),
        shortcut(t("headline.draw"), "½–½"),
        shortcut(t("headline.win", { name: names[1] }), "0–1"),
      ),
    names.map((name, seat) =>
      checkbox(t("direct.forfeits", { name }), `absent.${seat}`, absent.includes(seat)),
    ),
  );
  const mayClear = ranks && !room && place.round === event.round;
  openDialog(
    boardText(place),
    h("strong", {}, joinList(names)),
    form,
    mayClear && orderForm(direct, t("direct.clear"), () => ({ action: "clear_result", ...place })),
  );
  input.select();
}
