// The moderator's page, and the link that makes a moderator.

/** @import { ConnectedPlayer, Listing, Moderate, Overview, SanctionedPlayer } from "protocol" */
/** @import { Child } from "../dom.js" */
/** @import { App } from "../main.js" */

import { accountButtons } from "../account.js";
import { closeDialogs, confirmed, openDialog } from "../dialogs.js";
import { button, div, fill, h, paragraph, refresh } from "../dom.js";
import { joinFacts, joinList, timeUntil } from "../format.js";
import { checkbox, field, radios, requestForm } from "../forms.js";
import { nameOf, shownName, t, wireName } from "../i18n.js";
import { setTitle, showError, showToast } from "../notifications.js";
import { searchField } from "../people/online.js";
import { navigate, roomPath } from "../routes.js";
import { errorPage, gameRow, linkButton } from "../widgets.js";

const REFRESH_MS = 5000;

/**
 * @param {App} app
 * @param {string} [key] From the link that the server's terminal has shown.
 */
export function hostScreen(app, key) {
  setTitle({ screen: t("host.title") });
  return key && !app.connection.welcome?.moderator ? moderatorOffer(app, key) : controls(app);
}

/** @type {(app: App, key: string) => HTMLElement} */
function moderatorOffer({ connection, switchPlayer, signal }, key) {
  const page = div("placeholder");
  const accept = async () => {
    await connection.request({ type: "become_moderator", key });
    navigate("#host", "replaceState");
  };
  const show = () => {
    const { name = "", account } = connection.welcome ?? {};
    refresh(
      page,
      h("h1", {}, t("host.title")),
      h("p", {}, account ? t("host.about") : t("host.needs_account")),
      account
        ? requestForm(t("host.accept", { name: shownName(name) }), accept)
        : accountButtons(connection, switchPlayer),
    );
  };
  connection.listen(({ type }) => type === "identity" && show(), signal);
  show();
  return page;
}

/** @param {App} app */
function controls({ connection, signal }) {
  const [search, players, others] = [searchField(), h("div"), div("stack")];
  /** @param {Moderate} request */
  const moderate = async (request) => {
    await connection.request({ type: "moderate", ...request });
    closeDialogs();
    load();
  };
  const announcing = requestForm(
    t("host.announce"),
    ({ text }) => moderate({ action: "announce", text }).then(() => announcing.reset()),
    field(t("host.announcement"), "text", { autocomplete: "off" }),
  );
  const content = [
    h("h1", {}, t("host.title")),
    div("panel", announcing),
    h("section", {}, h("h2", {}, t("people.title")), search, players),
    others,
  ];
  const page = div("page");

  let isLoading = false;
  /** One request at a time, and another if the search has changed meanwhile. */
  async function load() {
    if (isLoading || document.hidden || signal.aborted) return;
    const typed = search.value;
    isLoading = true;
    await connection
      .query({ type: "overview", search: wireName(typed.trim()) })
      .then(show, (error) => {
        if (error.response?.code === "not_allowed") refresh(page, errorPage(error));
        else showError(error);
      });
    isLoading = false;
    if (typed !== search.value) load();
  }

  /** @param {Overview} overview */
  function show({ players: online, total, rooms, private_rooms, mutes, bans }) {
    if (!page.contains(players)) fill(page, content);
    refresh(
      players,
      online.length
        ? list(online.map((one) => playerRow(one, moderate)))
        : paragraph("empty", t("people.no_match")),
      total > online.length &&
        paragraph("muted", t("people.capped", { shown: online.length, total })),
    );
    refresh(
      others,
      section(
        t("lobby.rooms"),
        rooms.map((room) => roomRow(room, private_rooms.includes(room.room), moderate)),
      ),
      section(
        t("host.muted"),
        mutes.map((one) => sanctionRow(one, "unmute", moderate)),
      ),
      section(
        t("host.banned"),
        bans.map((one) => sanctionRow(one, "unban", moderate)),
      ),
    );
  }

  const timer = setInterval(() => connection.online && load(), REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  search.addEventListener("input", load);
  document.addEventListener("visibilitychange", load, { signal });
  connection.listen(({ type }) => type === "identity" && load(), signal);
  connection.nowAndOnReconnect(load, signal);
  return page;
}

/** @typedef {(request: Moderate) => Promise<void>} SendAction */

const list = (/** @type {Element[]} */ rows) => h("ul", { class: "rooms orders" }, rows);

/** @type {(title: string, rows: Element[]) => Child} */
const section = (title, rows) =>
  rows.length > 0 && h("section", {}, h("h2", {}, title), list(rows));

/** @type {(name: string, facts: string, ...buttons: Child[]) => Element} */
const personRow = (name, facts, ...buttons) =>
  h(
    "li",
    {},
    div("", h("bdi", {}, name), paragraph("muted", facts)),
    h("span", { class: "row compact" }, buttons),
  );

/** @type {(label: string, subject: string, id: string, act: () => unknown) => Element} */
const actionButton = (label, subject, id, act) =>
  button(label, act, { "aria-label": `${label}: ${subject}`, "data-key": `${label} ${id}` });

/** @type {(one: ConnectedPlayer, moderate: SendAction) => Element} */
function playerRow({ player, name, account, moderator, muted }, moderate) {
  const shown = shownName(name);
  if (moderator) return personRow(shown, t("host.moderator"));
  /** @type {(action: "mute" | "ban", label: string) => Element} */
  const forAWhile = (action, label) =>
    actionButton(label, shown, player, () => {
      /** @param {Record<string, string>} values */
      const impose = ({ minutes, address }) =>
        moderate({
          action,
          player,
          minutes: Number(minutes) || undefined,
          with_address: Boolean(address),
        });
      const sharing = action === "ban" && checkbox(t("host.with_address"), "address");
      openDialog(shown, requestForm(label, impose, lengths(), sharing));
    });
  const kick = () =>
    moderate({ action: "kick", player }).then(
      () => showToast(t("host.kicked", { name: shown })),
      showError,
    );
  return personRow(
    shown,
    joinFacts(!account && t("host.guest"), muted && t("host.muted")),
    forAWhile("mute", t("host.mute")),
    actionButton(t("host.kick"), shown, player, kick),
    forAWhile("ban", t("host.ban")),
  );
}

const lengths = () =>
  radios(
    "minutes",
    t("host.length"),
    [
      ["10", t("time.minutes", { count: 10 })],
      ["60", t("time.hours", { count: 1 })],
      ["1440", t("time.days", { count: 1 })],
      ["", t("host.until_lifted")],
    ],
    "60",
  );

/** @type {(one: SanctionedPlayer, action: "unmute" | "unban", moderate: SendAction) => Element} */
function sanctionRow({ player, name, until_ms }, action, moderate) {
  const left = until_ms ? t("days.left", { time: timeUntil(until_ms) }) : t("host.until_lifted");
  const lift = () => moderate({ action, player }).catch(showError);
  return personRow(
    shownName(name),
    left,
    actionButton(t("host.lift"), shownName(name), action + player, lift),
  );
}

/** @type {(listing: Listing, isPrivate: boolean, moderate: SendAction) => Element} */
function roomRow({ room, game, seats, status }, isPrivate, moderate) {
  const names = joinList(seats.flatMap((seat) => (seat ? shownName(seat.name) : [])));
  const close = async () =>
    (await confirmed(t("host.close_question", { names }), t("quick.cancel"), t("host.close"))) &&
    moderate({ action: "close", room }).catch(showError);
  const facts = joinFacts(
    isPrivate && t("form.private"),
    status === "playing" && t("lobby.playing"),
    names,
  );
  const watch = linkButton(roomPath(room), t("lobby.watch"), {
    "aria-label": `${t("lobby.watch")}: ${names}`,
    "data-key": room,
  });
  const buttons = h(
    "span",
    { class: "row compact" },
    watch,
    actionButton(t("host.close"), names, room, close),
  );
  return gameRow(game, [h("strong", {}, nameOf(game))], facts, buttons);
}
