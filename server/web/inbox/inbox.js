// What waits for the player in rooms that they are not looking at.

/** @import { Listing } from "protocol" */
/** @import { Connection } from "../net/connection.js" */
/** @import { Change, OwnRooms } from "../net/own-rooms.js" */
/**
 * @typedef {object} Notice
 * @property {"invited" | "ready" | "started" | "unaccepted"} kind
 * @property {Listing} listing
 * @property {import("protocol").Person[]} people The inviter, or those who did not accept.
 */

import { currentRoute } from "../routes.js";

/**
 * @param {Connection} connection
 * @param {OwnRooms} ownRooms
 * @param {(notices: Notice[], added?: Notice) => void} show
 */
export function createInbox(connection, ownRooms, show) {
  /** @type {Map<string, Notice>} By room. */
  const notices = new Map();
  /** @type {Set<string>} The invitations that have been announced. Each comes again after a reconnect. */
  const announced = new Set();

  /** @param {Notice} [added] */
  const update = (added) => {
    const here = currentRoute().room ?? "";
    // The room's own page says it all. An invitation comes back if that is left without an answer.
    if (notices.get(here)?.kind !== "invited") notices.delete(here);
    const elsewhere = [...notices.values()].filter(({ listing }) => listing.room !== here);
    const invitations = elsewhere.filter(({ kind }) => kind === "invited");
    const news = invitations.findLast(({ listing }) => !announced.has(listing.room)) ?? added;
    for (const { listing } of invitations) announced.add(listing.room);
    show(elsewhere.reverse(), news && elsewhere.includes(news) ? news : undefined);
  };

  connection.listen((event) => {
    if (event.type === "invitation") {
      const people = [{ name: event.from, player: event.player }];
      notices.set(event.room, { kind: "invited", listing: event, people });
      update();
    } else if (event.type === "invitation_ended" || event.type === "welcome") {
      // After a welcome, those that still stand are sent again.
      for (const [room, { kind }] of notices) {
        if (kind === "invited" && (event.type === "welcome" || event.room === room))
          notices.delete(room);
      }
      update();
    }
  });

  /** @type {(notice: Notice) => boolean} */
  const stillHolds = ({ kind, listing }) => {
    const now = ownRooms.all.find(({ room }) => room === listing.room);
    const seat = now && ownRooms.seatIn(now);
    if (kind === "ready") return Boolean(seat?.reserved);
    return kind !== "started" || Boolean(seat && !seat.connected);
  };
  ownRooms.listen((changes) => {
    for (const [room, notice] of notices) if (!stillHolds(notice)) notices.delete(room);
    const added = changes.flatMap((change) => noticeOf(change, ownRooms) ?? []);
    for (const notice of added) notices.set(notice.listing.room, notice);
    update(added.at(-1));
  });
  addEventListener("popstate", () => update(), { signal: connection.signal });
  update();

  return {
    /** @param {string} room */
    dismiss(room) {
      notices.delete(room);
      update();
    },
  };
}

/**
 * @param {Change} change
 * @param {OwnRooms} ownRooms
 * @returns {Notice | undefined}
 */
function noticeOf({ now, before }, ownRooms) {
  const [seat, seatBefore] = [ownRooms.seatIn(now), before && ownRooms.seatIn(before)];
  const isCalled = seat?.reserved && !seatBefore?.reserved;
  const hasBegunWithout = before?.expires_ms && seat && !seat.connected;
  if (now.status === "playing" && (isCalled || hasBegunWithout))
    return { kind: "started", listing: now, people: [] };
  if (isCalled && (now.expires_ms || now.tournament))
    return { kind: "ready", listing: now, people: [] };
  const people = (before?.seats ?? []).flatMap((old) =>
    old?.invited && old.player && !now.seats.some((one) => one?.player === old.player)
      ? { name: old.name, player: old.player }
      : [],
  );
  return people.length ? { kind: "unaccepted", listing: now, people } : undefined;
}
