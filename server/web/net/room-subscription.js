// One connection's subscription to one room, renewed after each reconnect.

/** @import { State } from "protocol" */
/** @import { Connection } from "./connection.js" */
/**
 * @typedef {object} SubscriptionListener
 * @property {() => void} onChange
 * @property {() => void} onSilence A move has had no answer, so the socket may be dead.
 */
/** @typedef {{move: string, state: State, tries: number}} PendingMove `state` is what it answers. */

import { nonceFor } from "../deal.js";
import { t } from "../i18n.js";
import { showError, showToast } from "../notifications.js";
import { applyUpdate, isSamePosition } from "../state.js";
import { RequestError } from "./connection.js";

const RETRY_MS = 1000;

export class RoomSubscription {
  /** @type {State | undefined} */
  state;
  /** Whether `state` is current, and is the seat's view if the player has a seat. */
  isSynced = false;
  /** @type {PendingMove | undefined} The player's move, until the server has played or refused it. */
  pending;
  /** @type {string[]} */
  #lastLegal = [];
  #isAsking = false;
  #entered = false;
  #room;
  #listener;
  #signal;

  /**
   * @param {Connection} connection
   * @param {string} room A code or a table's name.
   * @param {SubscriptionListener} listener
   * @param {AbortSignal} signal
   */
  constructor(connection, room, listener, signal) {
    this.connection = connection;
    this.#room = room;
    this.#listener = listener;
    this.#signal = signal;
    connection.listen((event) => {
      if (event.type === "offline") this.isSynced = false;
      else if (event.type === "update" && event.room === this.state?.room) {
        const next = applyUpdate(event, this.state, this.#lastLegal);
        // A new connection brings a whole state.
        if (next.moves.length !== next.ply) return connection.reconnect();
        this.#receive(next);
      }
      // Until the first answer, a table's name does not say which room is meant.
      else if (event.type === "state" && (!this.#entered || event.room === this.#room)) {
        this.#lastLegal = [];
        this.#receive(event);
      } else return;
      listener.onChange();
    }, signal);
  }

  /** The player's seat, even if this connection only watches. */
  get seat() {
    return this.state?.seats.find((seat) => seat?.player === this.connection.welcome?.player);
  }

  /**
   * Follows the room: in its player's seat if they have one, or else watching.
   * @param {boolean} onlyWatches Even if they have a seat.
   */
  async enter(onlyWatches) {
    if (this.#signal.aborted) return;
    const hadSeat = this.state?.you != null;
    // A waiting room frees the seat of a player who disconnects, so try to take it again.
    if (!hadSeat || !(await this.sit().then(() => true, rethrowTemporary))) {
      this.#isAsking = true;
      const watching = this.connection.request({ type: "watch", room: this.#room });
      this.#room = (await watching.finally(() => (this.#isAsking = false))) ?? this.#room;
      this.#entered = true;
      if (this.#signal.aborted) return;
      // Joining would accept an invitation, which is for the player to do.
      if (!onlyWatches && this.seat && !this.seat.invited) await this.sit();
    }
    this.isSynced = true;
    this.#sendPending();
    this.#listener.onChange();
  }

  /**
   * Takes a seat, or comes back to one. The nonce follows the commitment, as a fair deal needs.
   * @param {number} [seat]
   * @param {string} [key] To the seat of a tournament's entrant on a real board.
   */
  sit(seat, key) {
    const nonce = this.state && nonceFor(this.state);
    return this.connection.request({ type: "join", room: this.#room, seat, nonce, key });
  }

  /**
   * Sends a move as soon as it can. Until then, another replaces it.
   * @param {string} move
   */
  play(move) {
    if (!this.state?.legal.length || this.pending?.tries) return;
    // The refusal of an earlier try would hide the next prompt on a phone.
    showToast("");
    this.pending = { move, state: this.state, tries: 0 };
    this.#sendPending();
    this.#listener.onChange();
  }

  /** @param {State} state */
  #receive(state) {
    this.state = state;
    if (state.legal.length) this.#lastLegal = state.legal;
    const { pending } = this;
    if (!pending || (isSamePosition(state, pending.state) && !state.result)) return;
    this.pending = undefined;
    if (state.moves[pending.state.ply] !== pending.move) showToast(t("move.too_late"));
  }

  /** The move's `ply` and `rev` make a repeat harmless. */
  async #sendPending() {
    const { pending } = this;
    if (!pending || !this.isSynced || this.#signal.aborted) return;
    const { move, state } = pending;
    const isStillPending = () => this.pending === pending && !this.#signal.aborted;
    // Longer each time, in case the link is only slow.
    const deadline = this.connection.moveDeadline * 2 ** Math.min(pending.tries++, 3);
    const timer = setTimeout(() => isStillPending() && this.#listener.onSilence(), deadline);
    const request = { room: this.#room, ply: state.ply, rev: state.rev, move };
    await this.connection.request({ type: "move", ...request }).catch((error) => {
      // After a break in the connection, `enter` sends it again.
      if (!isStillPending() || !error.response) return;
      if (!error.isTemporary || pending.tries === 1) showError(error);
      if (error.isTemporary) {
        const retry = () => isStillPending() && this.#sendPending();
        setTimeout(retry, error.response.retry_ms ?? RETRY_MS);
      } else {
        this.pending = undefined;
        this.#listener.onChange();
      }
    });
    clearTimeout(timer);
  }

  /**
   * Sent at once, even behind a `watch`, so that it cannot undo the next screen's. A failure is
   * ignored, since a lost connection leaves the room too.
   */
  leave() {
    if (!this.#entered && !this.#isAsking) return;
    // These rooms keep a seat for somebody who is elsewhere, and `leave` would give it up. Before
    // the first state it may be one of them.
    const { state } = this;
    const isKept = state?.room !== this.#room || state.expires_ms || state.days;
    this.connection.tell({ type: isKept ? "unfollow" : "leave", room: this.#room });
  }
}

/** @param {unknown} error */
function rethrowTemporary(error) {
  if (!(error instanceof RequestError) || error.isTemporary) throw error;
  return false;
}
