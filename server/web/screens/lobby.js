// The front page: your games, a new game, the standing tables, and everybody else's rooms.

/** @import { GameInfo, Listing, Lobby } from "protocol" */
/** @import { App } from "../main.js" */

import { passwordSuggestion } from "../account.js";
import { button, div, h, paragraph, refresh } from "../dom.js";
import { joinFacts, joinList, settingsText } from "../format.js";
import { createForm } from "../forms.js";
import { thumbnail } from "../games/thumbnails.js";
import { find, nameOf, t } from "../i18n.js";
import { shownName, shownTable } from "../names.js";
import { isForeignInvite, navigate, quickPath, roomPath } from "../routes.js";
import { gameRow, linkButton } from "../widgets.js";
import { openNewGame } from "./new-game.js";
import { sitOnArrival } from "./room.js";

/** @param {App} app */
export function lobbyScreen(app) {
  const [yours, tables, rooms] = [h("section"), h("section"), h("section")];
  const online = h("span", { class: "muted" });
  const watchLink = linkButton("#watch", t("lobby.watch_liveliest"));
  const links = [
    h("a", { href: "#history" }, t("history.title")),
    h("a", { href: "#leaders" }, t("leaders.title")),
    h("a", { href: "#rules" }, t("how_to_play.title")),
  ];
  const heading = div(
    "heading",
    h("h1", {}, t("lobby.panel.games")),
    h("nav", { class: "links" }, links),
  );
  /** @type {Listing[]} */
  let standing = [];
  const cards = app.games.map((game) => gameCard(app, game));
  // Shown all at once, so that late content does not move what is about to be tapped.
  const page = h(
    "div",
    { class: "page", hidden: true },
    passwordSuggestion(app.connection, app.signal),
    yours,
    h("section", {}, heading, div("games", cards), quickMatch(app.games)),
    tables,
    div(
      "heading",
      h("h2", {}, t("lobby.rooms"), " ", online),
      div(
        "row",
        watchLink,
        codeForm(app, () => standing),
      ),
    ),
    rooms,
  );

  followLobby(
    app,
    (lobby) => {
      standing = lobby.rooms.filter(({ table }) => table);
      const others = lobby.rooms.filter(({ table }) => !table);
      online.textContent = t("lobby.online_count", { count: lobby.online });
      refresh(tables, standing.length > 0 && [h("h2", {}, t("lobby.tables")), roomList(standing)]);
      refresh(rooms, others.length ? roomList(others) : paragraph("empty", t("lobby.no_rooms")));
      page.hidden = false;
    },
    (mine) =>
      refresh(yours, mine.length > 0 && [h("h2", {}, t("lobby.yours")), roomList(mine, true)]),
  );
  return page;
}

/**
 * Subscribes to the lobby for as long as the screen is shown.
 * @param {App} app
 * @param {(lobby: Lobby) => void} show
 * @param {(rooms: Listing[]) => void} [showOwn]
 */
export function followLobby({ connection, signal }, show, showOwn) {
  // A request that is lost with the connection is repeated after the reconnect.
  const request = (/** @type {import("protocol").Envelope} */ request) =>
    connection.request(request).catch(() => {});
  const subscribe = () => {
    if (showOwn) request({ type: "mine" });
    request({ type: "list", subscribe: true });
  };
  connection.listen((event) => {
    if (event.type === "lobby") show(event);
    if (event.type === "mine") showOwn?.(event.rooms);
  }, signal);
  signal.addEventListener("abort", () => request({ type: "list", subscribe: false }));
  connection.nowAndOnReconnect(subscribe, signal);
}

/**
 * @param {App} app
 * @param {GameInfo} info
 */
function gameCard(app, info) {
  return h(
    "button",
    { class: "game-card", onclick: () => openNewGame(app, info) },
    thumbnail(info.game),
    h("strong", {}, nameOf(info.game)),
    h("span", { class: "muted" }, find(`about.${info.game}`)),
  );
}

/** @param {GameInfo[]} games */
function quickMatch(games) {
  const link = (/** @type {GameInfo} */ { game }) =>
    linkButton(quickPath(game), nameOf(game), {
      "aria-label": `${t("quick.title")}: ${nameOf(game)}`,
    });
  const links = games.filter(({ seats }) => seats > 1).map(link);
  return div(
    "heading panel",
    h("h2", {}, t("quick.title"), " ", h("span", { class: "muted" }, t("quick.tagline"))),
    div("quick", links),
  );
}

/**
 * @param {Listing[]} rooms
 * @param {boolean} [areOwn]
 */
function roomList(rooms, areOwn = false) {
  return h("ul", { class: "rooms" }, ...rooms.map((room) => roomRow(room, areOwn)));
}

/**
 * @param {Listing} listing
 * @param {boolean} isOwn
 */
function roomRow(listing, isOwn) {
  const { room, table, game, seats, status, spectators } = listing;
  const names = seats.flatMap((seat) => (seat ? shownName(seat.name) : []));
  const title = table ? shownTable(table) : nameOf(game);
  const about = joinFacts(table && nameOf(game), settingsText(listing));
  const occupancy = joinFacts(
    status === "waiting"
      ? t("lobby.seats_taken", { taken: names.length, seats: seats.length })
      : t("lobby.playing"),
    joinList(names),
    spectators > 0 && t("table.watchers", { count: spectators }),
  );
  /** @param {string} label */
  const link = (label, kind = "") =>
    linkButton(roomPath(room), label, {
      class: `button ${kind}`,
      "data-key": room,
      "aria-label": `${label}: ${title}`,
    });
  const sit = () => {
    sitOnArrival(room);
    navigate(roomPath(room));
  };
  const hasSeat = seats.includes(null);
  const sitLabel = {
    class: "primary",
    "data-key": `sit ${room}`,
    "aria-label": `${t("lobby.sit")}: ${title}`,
  };
  const enter = hasSeat ? button(t("lobby.sit"), sit, sitLabel) : link(t("lobby.watch"));
  const heading = [h("strong", {}, title), " ", h("span", { class: "muted" }, about)];
  return gameRow(game, heading, occupancy, isOwn ? link(t("lobby.resume"), "primary") : enter);
}

/**
 * @param {App} app
 * @param {() => Listing[]} tables Whose names are taken as they are shown, too.
 */
function codeForm({ connection }, tables) {
  const label = t("lobby.code");
  const input = h("input", {
    placeholder: label,
    "aria-label": label,
    required: true,
    size: 12,
    autocapitalize: "characters",
    autocomplete: "off",
  });
  const enter = () => {
    // People paste the whole link.
    const typed = input.value.trim().split(/[?#]/)[0];
    const named = tables().find(({ table }) => table && shownTable(table) === typed);
    const room = named?.table ?? typed.split("/").findLast(Boolean);
    if (isForeignInvite(typed, connection.welcome)) location.assign(typed);
    else if (room) navigate(roomPath(room));
  };
  return createForm("input-group", enter, input, h("button", {}, t("lobby.go")));
}
