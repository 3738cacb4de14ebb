// What is played in a room, and the way to its rules.

/** @import { State } from "protocol" */

import { button, h } from "../dom.js";
import { nameOf, t } from "../i18n.js";
import { openDialog } from "../notices.js";
import { howToPlay, joinFacts, terms } from "../wording.js";

/** @param {State} state */
export function roomHeading(state) {
  const { game, rules, table, spectators } = state;
  const facts = joinFacts(
    table,
    terms(state),
    state.private && t("form.private"),
    spectators > 0 && t("table.watchers", { count: spectators }),
  );
  const showRules = () =>
    openDialog(
      nameOf(game),
      howToPlay(game, rules).map((text) => h("p", {}, text)),
    );
  return h(
    "div",
    { class: "room-heading" },
    h("div", {}, h("h1", {}, nameOf(game)), h("p", { class: "muted" }, facts)),
    button(t("guide.rules"), showRules, { class: "quiet" }),
  );
}
