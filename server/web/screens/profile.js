// An account: its ratings, their graphs, and its games.

/** @import { Rating, RatingChange } from "protocol" */
/** @import { App } from "../main.js" */

import { div, fill, h, paragraph, svg } from "../dom.js";
import { ratingText } from "../format.js";
import { thumbnail } from "../games/thumbnails.js";
import { nameOf, t } from "../i18n.js";
import { errorText } from "../notifications.js";
import { tournamentList } from "../tournament/lists.js";
import { chart, nameButton } from "../widgets.js";
import { historySection } from "./history.js";

/**
 * @param {App} app
 * @param {string} name
 */
export function profileScreen(app, name) {
  const page = div("page narrow");
  const request = () =>
    app.connection
      .query({ type: "profile", name })
      .then((profile) => app.signal.aborted || show(profile))
      .catch((error) => fill(page, h("h1", { class: "placeholder" }, errorText(error))));
  /** @param {import("protocol").Profile} profile */
  const show = (profile) => {
    const cards = Object.entries(profile.ratings).flatMap(([game, rating]) =>
      rating ? card(game, rating) : [],
    );
    const title = h("h1", {}, nameButton(profile), profile.bot && ` ${t("profile.bot")}`);
    const ratings = cards.length ? cards : paragraph("empty", t("profile.unrated"));
    fill(
      page,
      h("section", {}, div("title-row", title), ratings),
      profile.tournaments &&
        h(
          "section",
          { class: "tournaments" },
          h("h2", {}, t("tournament.title")),
          tournamentList(profile.tournaments),
        ),
      historySection(app, [h("h2", {}, t("leaders.games"))], name),
    );
  };
  app.connection.nowAndOnReconnect(() => page.querySelector("section") || request(), app.signal);
  return page;
}

/**
 * @param {string} game
 * @param {Rating} rating
 */
function card(game, rating) {
  const words = h(
    "div",
    {},
    h("h2", {}, h("a", { href: `#leaders/${game}` }, nameOf(game)), " ", ratingText(rating)),
    paragraph("muted", t("profile.games", { count: rating.games })),
  );
  return div("panel stack", div("title-row", thumbnail(game), words), graph(rating.changes ?? []));
}

/** @param {RatingChange[]} changes */
function graph(changes) {
  if (!changes.length) return null;
  const ratings = [changes[0].rating - changes[0].change, ...changes.map(({ rating }) => rating)];
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  const line = ratings.map((rating, game) => `${game},${high - rating}`).join(" ");
  const [width, height] = [changes.length, high - low || 1];
  const label = t("profile.graph", { first: ratings[0], last: ratings.at(-1), low, high });
  const picture = chart(label, width, height);
  fill(
    picture,
    svg("polygon", { points: `0,${height} ${line} ${width},${height}` }),
    svg("polyline", { points: line }),
  );
  return div("rating-graph", h("span", {}, high), picture, h("span", {}, low));
}
