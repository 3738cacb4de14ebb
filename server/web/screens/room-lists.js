// The lobby's lists of rooms: the player's own, and everybody else's.

/** @import { Listing } from "protocol" */
/** @import { OwnRooms } from "../net/own-rooms.js" */

import { button, div, h, refresh } from "../dom.js";
import { MINUTE_MS, joinFacts, settingsText, timeUntil } from "../format.js";
import { nameOf, shownTable, t } from "../i18n.js";
import { notificationSwitch } from "../inbox/alerts.js";
import { onKeys } from "../keyboard.js";
import { navigate, roomPath } from "../routes.js";
import { gameRow, linkButton, nameButton, separated } from "../widgets.js";
import { sitIn } from "./room.js";

/** @param {import("../main.js").App} app */
export function ownGames({ ownRooms, signal }) {
  const [turns, others] = [h("section"), h("section")];
  const notifying = div("muted", notificationSwitch());
  const show = () => {
    const due = ownRooms.turns;
    const rest = ownRooms.all.filter((listing) => !due.includes(listing));
    // Games of days where it is the other's turn need nothing of the player.
    rest.sort((a, b) => (a.deadline_ms ?? 0) - (b.deadline_ms ?? 0));
    refresh(
      turns,
      due.length > 0 && [h("h2", {}, t("headline.your_turn")), roomList(due, ownRooms)],
    );
    refresh(others, rest.length > 0 && [h("h2", {}, t("lobby.yours")), roomList(rest, ownRooms)]);
    notifying.hidden = !ownRooms.all.some(({ days, expires_ms }) => days || expires_ms);
    element.hidden = !ownRooms.all.length;
  };
  const element = div("stack", turns, others, notifying);
  const timer = setInterval(show, MINUTE_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  ownRooms.listen(show, signal);
  ownRooms.reload();
  onKeys(
    { n: () => ownRooms.turns.length > 0 && navigate(roomPath(ownRooms.turns[0].room)) },
    signal,
  );
  show();
  return element;
}

/**
 * @param {Listing[]} rooms
 * @param {OwnRooms} [own] If they are the player's own.
 */
export function roomList(rooms, own) {
  return h("ul", { class: "rooms" }, ...rooms.map((room) => roomRow(room, own)));
}

/** @type {(listing: Listing, own?: OwnRooms) => Element} */
function roomRow(listing, own) {
  const { table, game, seats, spectators } = listing;
  const names = separated(seats.flatMap((seat) => (seat ? nameButton(seat) : [])));
  const title = table ? shownTable(table) : nameOf(game);
  const about = joinFacts(table && nameOf(game), settingsText(listing));
  const occupancy = [
    statusText(listing, own),
    names.length > 0 && " · ",
    ...names,
    spectators > 0 && ` · ${t("table.watchers", { count: spectators })}`,
  ];
  const heading = [h("strong", {}, title), " ", h("span", { class: "muted" }, about)];
  return gameRow(game, heading, occupancy, entrance(listing, title, own));
}

/** @type {(listing: Listing, own?: OwnRooms) => string} */
function statusText(listing, own) {
  const { status, seats, deadline_ms } = listing;
  if (own && deadline_ms) {
    const time = timeUntil(deadline_ms);
    return own.isToMoveIn(listing) ? t("days.left", { time }) : t("days.theirs_left", { time });
  }
  if (own?.seatIn(listing)?.reserved) return t("lobby.waits_for_you");
  if (status !== "waiting") return t("lobby.playing");
  if (own && seats.some((seat) => seat?.invited)) return t("invitation.unanswered");
  return t("lobby.seats_taken", { taken: seats.filter(Boolean).length, seats: seats.length });
}

/** @type {(listing: Listing, title: string, own?: OwnRooms) => Element} */
function entrance(listing, title, own) {
  const { room, seats, days, status } = listing;
  /** @type {(label: string, style: string) => import("../dom.js").Attributes} */
  const marks = (label, style) => ({
    class: style,
    "data-key": `${label} ${room}`,
    "aria-label": `${label}: ${title}`,
  });
  /** @param {string} label */
  const link = (label, style = "") =>
    linkButton(roomPath(room), label, marks(label, `button ${style}`));
  if (own?.isToMoveIn(listing)) return link(t("days.move"), "primary");
  if (own && days && status === "playing") return link(t("days.open"));
  if (own) return link(t("lobby.resume"), "primary");
  if (!seats.includes(null)) return link(t("lobby.watch"));
  return button(t("lobby.sit"), () => sitIn(room), marks(t("lobby.sit"), "primary"));
}
