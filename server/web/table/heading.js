// A room's heading: its game and settings, and a button for the rules.

/** @import { State } from "protocol" */

import { openDialog } from "../dialogs.js";
import { button, div, h, paragraph } from "../dom.js";
import { howToPlay, joinFacts, settingsText } from "../format.js";
import { nameOf, t } from "../i18n.js";
import { shownTable } from "../names.js";

/** @param {State} state */
export function roomHeading(state) {
  const { game, rules, table, spectators } = state;
  const facts = joinFacts(
    table && shownTable(table),
    settingsText(state),
    state.private && t("form.private"),
    spectators > 0 && t("table.watchers", { count: spectators }),
  );
  const showRules = () =>
    openDialog(
      nameOf(game),
      howToPlay(game, rules).map((text) => h("p", {}, text)),
    );
  return div(
    "room-heading",
    h("div", {}, h("h1", {}, nameOf(game)), paragraph("muted", facts)),
    button(t("help.rules"), showRules, { class: "quiet" }),
  );
}
