// An account: its ratings, their graphs, and its games.

/** @import { Rating, RatingChange } from "protocol" */
/** @import { App } from "../main.js" */

import { fill, h, svg } from "../dom.js";
import { ratingText } from "../format.js";
import { thumbnail } from "../games/thumbnails.js";
import { nameOf, t } from "../i18n.js";
import { errorText } from "../notifications.js";
import { historyList } from "./history.js";

/**
 * @param {App} app
 * @param {string} name
 */
export function profileScreen(app, name) {
  const page = h("div", { class: "page narrow" });
  const request = () =>
    app.connection
      .request({ type: "profile", name })
      .catch((error) => fill(page, h("h1", { class: "placeholder" }, errorText(error))));
  app.connection.listen((event) => {
    if (event.type !== "profile") return;
    const cards = Object.entries(event.ratings).flatMap(([game, rating]) =>
      rating ? card(game, rating) : [],
    );
    const title = h("h1", {}, h("bdi", {}, event.name), event.bot && ` ${t("profile.bot")}`);
    fill(
      page,
      h(
        "section",
        {},
        h("div", { class: "title-row" }, title),
        cards.length ? cards : h("p", { class: "empty" }, t("club.unrated")),
      ),
      h("section", {}, h("h2", {}, t("club.games")), historyList(app, name)),
    );
  }, app.signal);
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
    h("p", { class: "muted" }, t("profile.games", { count: rating.games })),
  );
  return h(
    "div",
    { class: "panel stack" },
    h("div", { class: "title-row" }, thumbnail(game), words),
    graph(rating.changes ?? []),
  );
}

/** @param {RatingChange[]} changes */
function graph(changes) {
  if (!changes.length) return null;
  const ratings = [changes[0].rating - changes[0].change, ...changes.map(({ rating }) => rating)];
  const [low, high] = [Math.min(...ratings), Math.max(...ratings)];
  const line = ratings.map((rating, game) => `${game},${high - rating}`).join(" ");
  const [width, height] = [changes.length, high - low || 1];
  const label = t("profile.graph", { first: ratings[0], last: ratings.at(-1), low, high });
  return h(
    "div",
    { class: "rating-graph" },
    h("span", {}, high),
    svg(
      "svg",
      {
        viewBox: `0 0 ${width} ${height}`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": label,
      },
      svg("polygon", { points: `0,${height} ${line} ${width},${height}` }),
      svg("polyline", { points: line }),
    ),
    h("span", {}, low),
  );
}
