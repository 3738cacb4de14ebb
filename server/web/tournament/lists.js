// Lists of tournaments, for the lobby and a profile.

/** @import { OwnTournament } from "protocol" */

import { button, div, h, paragraph, refresh } from "../dom.js";
import { joinFacts, momentText } from "../format.js";
import { t } from "../i18n.js";
import { tournamentPath } from "../routes.js";
import { openNewTournament } from "../screens/new-tournament.js";
import { gameRow, linkButton } from "../widgets.js";
import { progressText, tournamentFacts } from "./event.js";

/** Of one's own that are over. */
const FINISHED_SHOWN = 2;

/** @param {OwnTournament[]} tournaments */
export const tournamentList = (tournaments) => h("ul", { class: "rooms" }, tournaments.map(row));

/** @param {OwnTournament} listing */
function row(listing) {
  const { name, status, rank, directs, entered } = listing;
  const isOver = status === "finished";
  const when = isOver ? listing.started_ms : listing.next_round_ms;
  const title = [
    h("strong", {}, h("bdi", {}, name)),
    " ",
    h("span", { class: "muted" }, tournamentFacts(listing)),
  ];
  const facts = joinFacts(
    rank && t("table.rank", { rank }),
    progressText(listing),
    when && momentText(when),
    directs && t("tournament.you_direct"),
  );
  const label = t("days.open");
  const link = linkButton(tournamentPath(listing.tournament), label, {
    class: !isOver && (directs || entered) ? "button primary" : "button",
    "aria-label": `${label}: ${name}`,
    "data-key": listing.tournament,
  });
  return gameRow(listing.game, title, facts, link);
}

/**
 * The player's own, and then those that are listed.
 * @param {import("../main.js").App} app
 */
export function lobbyTournaments(app) {
  const list = h("div");
  const create = button(t("tournament.new"), () => openNewTournament(app));
  const hidden = !app.connection.welcome?.features.includes("tournaments");
  const heading = div("heading", h("h2", {}, t("tournament.title")), create);
  /** @type {OwnTournament[][]} */
  let [own, listed] = [[], []];
  let isExpanded = false;
  const show = () => {
    const over = own.filter(({ status }) => status === "finished");
    const all = new Map();
    // The lobby's are kept up to date, and `mine` is only an answer.
    for (const one of [...own.filter((one) => !over.includes(one)), ...listed])
      all.set(one.tournament, { ...all.get(one.tournament), ...one });
    for (const one of isExpanded ? over : over.slice(0, FINISHED_SHOWN))
      all.set(one.tournament, one);
    const expand = () => {
      isExpanded = true;
      show();
    };
    refresh(
      list,
      all.size ? tournamentList([...all.values()]) : paragraph("muted", t("tournament.none")),
      !isExpanded &&
        over.length > FINISHED_SHOWN &&
        button(t("history.more"), expand, { class: "quiet" }),
    );
  };
  app.connection.listen((event) => {
    if (event.type === "mine") own = event.tournaments ?? [];
    else if (event.type === "lobby") listed = event.tournaments ?? [];
    else return;
    show();
  }, app.signal);
  return h("section", { class: "tournaments", hidden }, heading, list);
}
