// The rooms where the player sits, kept up to date whatever screen is shown.

/** @import { Listing } from "protocol" */
/** @import { Connection } from "./connection.js" */

/** @typedef {{now: Listing, before?: Listing}} Change After it, the player may have no seat. */

export class OwnRooms {
  /** @type {Listing[]} */
  all = [];
  #connection;
  /** @type {Set<(changes: Change[]) => void>} */
  #listeners = new Set();

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    connection.listen((event) => {
      if (event.type === "mine") this.#replace(event.rooms, event.rooms);
      if (event.type !== "listing") return;
      const isOwn = event.status !== "finished" && this.seatIn(event);
      const others = this.all.filter(({ room }) => room !== event.room);
      this.#replace(isOwn ? [event, ...others] : others, [event]);
    });
    connection.nowAndOnReconnect(() => this.reload());
  }

  /** The games of days that wait for the player's move, the most urgent first. */
  get turns() {
    return this.all
      .filter((listing) => this.isToMoveIn(listing))
      .sort((a, b) => (a.deadline_ms ?? 0) - (b.deadline_ms ?? 0));
  }

  /** @param {Listing} listing */
  seatIn({ seats }) {
    const player = this.#connection.welcome?.player;
    return seats.find((seat) => seat?.player === player && !seat?.invited) ?? undefined;
  }

  /** @param {Listing} listing */
  isToMoveIn(listing) {
    const { status, seats, turn } = listing;
    return status === "playing" && turn != null && seats[turn] === this.seatIn(listing);
  }

  /** Only games of days, rooms with invitations and tournaments' rooms report their own changes. */
  reload() {
    this.#connection.tell({ type: "mine" });
  }

  /** @type {(listener: (changes: Change[]) => void, signal?: AbortSignal) => void} */
  listen(listener, signal) {
    this.#listeners.add(listener);
    signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** @type {(all: Listing[], received: Listing[]) => void} */
  #replace(all, received) {
    const known = new Map(this.all.map((listing) => [listing.room, listing]));
    const changes = received.map((now) => ({ now, before: known.get(now.room) }));
    this.all = all;
    for (const listener of this.#listeners) listener(changes);
  }
}
