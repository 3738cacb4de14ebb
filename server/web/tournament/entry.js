// The viewer's own part in a tournament: entering, their board, and withdrawing.

/** @import { Standing } from "protocol" */
/** @import { Event } from "./event.js" */

import { createNameField } from "../account.js";
import { confirmed } from "../dialogs.js";
import { button, div, h, refresh } from "../dom.js";
import { joinFacts, joinList, pointsText } from "../format.js";
import { requestForm } from "../forms.js";
import { shownName, t } from "../i18n.js";
import { showError } from "../notifications.js";
import { roomPath } from "../routes.js";
import { linkButton } from "../widgets.js";
import { boardText, isOpen, seatText } from "./event.js";

/**
 * @param {import("../main.js").App} app
 * @param {string} tournament
 * @param {Element} directorsPlace Where a director has the form, out of the way.
 */
export function createEntry({ connection, signal }, tournament, directorsPlace) {
  const name = createNameField(connection, signal);
  const enter = async () => {
    await name.save();
    await connection.request({ type: "join_tournament", tournament });
  };
  const form = requestForm(t("tournament.enter"), enter, name.element);
  form.className = "order";
  const withdraw = async () => {
    const label = t("tournament.withdraw");
    if (await confirmed(t("tournament.ask_withdraw"), t("quick.cancel"), label))
      await connection.request({ type: "leave_tournament", tournament }).catch(showError);
  };
  const [status, actions] = [h("p", { role: "status" }), div("row")];
  const own = div("heading", status, actions);
  const element = div("panel entry screen-only", own);

  /** @param {Event} event */
  function show(event) {
    const { own: entrant, round } = event;
    const isOver = event.status === "finished";
    const isIn = entrant && !entrant.withdrawn;
    const isClosed = isOver || (!entrant && round > 0 && event.format !== "swiss");
    const boards = event.rounds[round - 1] ?? [];
    const index = boards.findIndex(({ names }) => entrant && names.includes(entrant.name));
    const board = !isOver && index >= 0 && isOpen(boards[index]) && boards[index];
    form.hidden = isIn || isClosed;
    // A director's main button is the next step.
    form.querySelector("button")?.classList.toggle("primary", !event.directs);
    own.hidden = !entrant || !(isIn || isOver || board);
    const place = event.directs ? directorsPlace : element;
    if (form.parentElement !== place) place.append(form);
    element.hidden = own.hidden && (form.hidden || event.directs);
    if (!entrant) return;
    const seat = board ? board.names.indexOf(entrant.name) : 0;
    const names = board && joinList(board.names.filter((_, at) => at !== seat).map(shownName));
    const isBye = !isOver && boards[index]?.names.length === 1;
    refresh(
      status,
      h("strong", {}, board ? boardText({ round, board: index + 1 }) : placeText(event, entrant)),
      h("br"),
      board
        ? joinFacts(seatText(event, seat), t("tournament.against", { names }))
        : !isOver && (isBye ? t("tournament.your_bye") : t("tournament.stay")),
    );
    refresh(
      actions,
      board &&
        board.room &&
        linkButton(roomPath(board.room), t("inbox.go"), { class: "button primary" }),
      isIn && !isOver && button(t("tournament.withdraw"), withdraw),
    );
  }
  return { element, show };
}

/** @type {(event: Event, entrant: Standing) => string} */
const placeText = ({ round }, { rank, points }) =>
  round
    ? t("tournament.your_place", { rank, points: pointsText(points) })
    : t("tournament.entered");
