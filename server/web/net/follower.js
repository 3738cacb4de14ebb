// One connection's stay in one room, across reconnects.

/** @import { State } from "protocol" */
/** @import { Connection } from "./connection.js" */

import { nonceFor } from "../deal.js";
import { Refusal } from "./connection.js";

const RETRY_MS = 1000;

export class Follower {
  /** @type {State | undefined} */
  state;
  /** Whether `state` is current and in the role that will last. */
  settled = false;
  #entered = false;
  #room;
  #changed;
  #until;

  /**
   * @param {Connection} connection
   * @param {string} room A code or a table's name.
   * @param {() => void} changed
   * @param {AbortSignal} until
   */
  constructor(connection, room, changed, until) {
    this.connection = connection;
    this.#room = room;
    this.#changed = changed;
    this.#until = until;
    connection.listen((news) => {
      if (news.type === "offline") this.settled = false;
      // Until the first answer, a table's name does not say which room is meant.
      else if (news.type !== "state" || (this.#entered && news.room !== this.#room)) return;
      else this.state = news;
      changed();
    }, until);
  }

  /** Follows the room: in its player's seat if they have one, or else watching. */
  async enter() {
    const hadSeat = this.state?.you != null;
    // A waiting room frees the seat of a phone that was locked, and its owner wants it back.
    if (!hadSeat || !(await this.sit().then(() => true, ignoreFinal))) {
      this.#room = (await this.connection.ask({ type: "watch", room: this.#room })) ?? this.#room;
      this.#entered = true;
      const player = this.connection.welcome?.player;
      if (this.#until.aborted) return this.leave();
      if (this.state?.seats.some((seat) => seat?.player === player)) await this.sit();
    }
    this.settled = true;
    this.#changed();
  }

  /**
   * Takes a seat, or comes back to one. The commitment has been seen, so the nonce counts.
   * @param {number} [seat]
   */
  sit(seat) {
    const nonce = this.state && nonceFor(this.state);
    return this.connection.ask({ type: "join", room: this.#room, seat, nonce });
  }

  /**
   * Answers the present state with a move, which counts once however often it has to be sent.
   * @param {string} move
   * @param {(why: Refusal) => void} delayed
   */
  async play(move, delayed) {
    const { ply = 0, rev } = this.state ?? {};
    for (let isFirstTry = true; !this.#until.aborted; isFirstTry = false) {
      try {
        if (!this.settled) throw new Refusal();
        await this.connection.ask({ type: "move", room: this.#room, ply, rev, move });
        return;
      } catch (error) {
        if (!isFirstTry && this.state?.moves[ply] === move) return;
        if (!(error instanceof Refusal && error.isTemporary)) throw error;
        if (isFirstTry && error.sent) delayed(error);
        await new Promise((resume) => setTimeout(resume, error.sent?.retry_ms ?? RETRY_MS));
      }
    }
  }

  /** If the server cannot be told, it works that out by itself. */
  leave() {
    if (this.#entered) this.connection.ask({ type: "leave", room: this.#room }).catch(() => {});
  }
}

/** @param {unknown} error */
function ignoreFinal(error) {
  if (!(error instanceof Refusal) || error.isTemporary) throw error;
  return false;
}
