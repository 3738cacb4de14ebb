// One connection's subscription to one room, renewed after each reconnect.

/** @import { State } from "protocol" */
/** @import { Connection } from "./connection.js" */

import { nonceFor } from "../deal.js";
import { RequestError } from "./connection.js";

const RETRY_MS = 1000;

export class RoomSubscription {
  /** @type {State | undefined} */
  state;
  /** Whether `state` is current, and is the seat's view if the player has a seat. */
  isSynced = false;
  #entered = false;
  #room;
  #onChange;
  #signal;

  /**
   * @param {Connection} connection
   * @param {string} room A code or a table's name.
   * @param {() => void} onChange
   * @param {AbortSignal} signal
   */
  constructor(connection, room, onChange, signal) {
    this.connection = connection;
    this.#room = room;
    this.#onChange = onChange;
    this.#signal = signal;
    connection.listen((event) => {
      if (event.type === "offline") this.isSynced = false;
      // Until the first answer, a table's name does not say which room is meant.
      else if (event.type !== "state" || (this.#entered && event.room !== this.#room)) return;
      else this.state = event;
      onChange();
    }, signal);
  }

  /** Follows the room: in its player's seat if they have one, or else watching. */
  async enter() {
    const hadSeat = this.state?.you != null;
    // A waiting room frees the seat of a player who disconnects, so try to take it again.
    if (!hadSeat || !(await this.sit().then(() => true, rethrowTemporary))) {
      this.#room =
        (await this.connection.request({ type: "watch", room: this.#room })) ?? this.#room;
      this.#entered = true;
      const player = this.connection.welcome?.player;
      if (this.#signal.aborted) return this.leave();
      if (this.state?.seats.some((seat) => seat?.player === player)) await this.sit();
    }
    this.isSynced = true;
    this.#onChange();
  }

  /**
   * Takes a seat, or comes back to one. The nonce follows the commitment, as a fair deal needs.
   * @param {number} [seat]
   */
  sit(seat) {
    const nonce = this.state && nonceFor(this.state);
    return this.connection.request({ type: "join", room: this.#room, seat, nonce });
  }

  /**
   * Sends a move, and retries after temporary errors. Its `ply` and `rev` make a repeat harmless.
   * @param {string} move
   * @param {(error: RequestError) => void} onDelay
   */
  async play(move, onDelay) {
    const { ply = 0, rev } = this.state ?? {};
    for (let isFirstTry = true; !this.#signal.aborted; isFirstTry = false) {
      try {
        if (!this.isSynced) throw new RequestError();
        await this.connection.request({ type: "move", room: this.#room, ply, rev, move });
        return;
      } catch (error) {
        if (!isFirstTry && this.state?.moves[ply] === move) return;
        if (!(error instanceof RequestError && error.isTemporary)) throw error;
        if (isFirstTry && error.response) onDelay(error);
        await new Promise((resume) => setTimeout(resume, error.response?.retry_ms ?? RETRY_MS));
      }
    }
  }

  /** A failure is ignored, since a lost connection leaves the room too. */
  leave() {
    if (this.#entered) this.connection.request({ type: "leave", room: this.#room }).catch(() => {});
  }
}

/** @param {unknown} error */
function rethrowTemporary(error) {
  if (!(error instanceof RequestError) || error.isTemporary) throw error;
  return false;
}
