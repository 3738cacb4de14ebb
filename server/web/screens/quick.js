// Waiting for an opponent who wants the same game.

/** @import { App } from "../main.js" */

import { button, fill, h } from "../dom.js";
import { emblem } from "../games/emblems.js";
import { nameOf, t } from "../i18n.js";
import { chime, complain, explain } from "../notices.js";
import { go, roomPath } from "../site.js";
import { terms } from "../wording.js";
import { openRoom } from "./open-room.js";
import { sitOnArrival } from "./room.js";

/**
 * @param {App} app
 * @param {string} game
 * @param {string} [options] The rules, as a query.
 */
export function quickScreen(app, game, options) {
  const { connection, until } = app;
  const info = app.games.find((info) => info.game === game);
  const asked = new URLSearchParams(options);
  const rules = Object.fromEntries(
    (info?.rules ?? []).flatMap(({ name, choices }) =>
      choices.filter((choice) => `${choice}` === asked.get(name)).map((choice) => [name, choice]),
    ),
  );
  const status = h("p", { role: "status" }, t("quick.looking"));
  const progress = h("progress", { "aria-label": t("quick.looking") });
  const playBots = () => {
    const chosen = Object.fromEntries([...asked].map(([rule, choice]) => [`rule.${rule}`, choice]));
    if (info)
      openRoom(app, info, { ...chosen, level: info.default_level }, "replaceState").catch(complain);
  };
  const bots = button(t("quick.bots"), playBots, { class: "primary", hidden: true });

  // What fails with the connection is asked again at the next welcome.
  const seek = () =>
    connection.ask({ type: "seek", game, rules }).catch((error) => {
      if (!error.sent) return;
      fill(status, explain(error));
      progress.remove();
    });
  connection.listen((news) => {
    if (news.type === "welcome") seek();
    if (news.type !== "search") return;
    if (news.room) {
      chime();
      sitOnArrival(news.room);
      go(roomPath(news.room), "replaceState");
    } else if (news.offer_bots) {
      fill(status, t("quick.nobody_yet"));
      bots.hidden = false;
    }
  }, until);
  until.addEventListener("abort", () => connection.ask({ type: "unseek" }).catch(() => {}));
  seek();
  return h(
    "div",
    { class: "placeholder" },
    emblem(game),
    h("h1", {}, [nameOf(game), terms({ rules })].filter(Boolean).join(" · ")),
    progress,
    status,
    h("p", { class: "muted" }, connection.welcome?.account ? t("quick.rated") : t("quick.casual")),
    h("div", { class: "row" }, bots, h("a", { href: "./", class: "button" }, t("quick.cancel"))),
  );
}
