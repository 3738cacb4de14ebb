// The page's session in a room: one subscription, or two in a hot-seat game (two at one screen).

/** @import { Chat, Envelope, State } from "protocol" */
/** @import { Connection } from "./connection.js" */
/**
 * @typedef {object} RoomListener
 * @property {(state: State) => void} show
 * @property {(line: Chat) => void} onChat
 * @property {(error: unknown) => void} onError The room cannot be entered.
 * @property {boolean} [onlyWatches] Shows the spectator's view, even to a player of the game.
 */

import { recordHand } from "../deal.js";
import { showError } from "../notifications.js";
import { isSamePosition } from "../state.js";
import { RequestError } from "./connection.js";
import { connectSecondPlayer, secondPlayer } from "./identity.js";
import { RoomSubscription } from "./room-subscription.js";

const RETRY_MS = 1000;

export class RoomSession {
  /** @type {RoomSubscription[]} */
  #subscriptions = [];
  #lastChat = 0;
  #listener;
  #signal;

  /**
   * @param {Connection} connection
   * @param {string} room
   * @param {RoomListener} listener
   * @param {AbortSignal} signal
   */
  constructor(connection, room, listener, signal) {
    this.#listener = listener;
    this.#signal = signal;
    this.own = this.#subscribe(connection, room);
    signal.addEventListener("abort", () => this.own.leave());
    connection.listen((event) => {
      const isHere = event.type === "chat" && event.room === this.own.state?.room;
      // The recent lines come again after each reconnect.
      if (!isHere || event.at_ms <= this.#lastChat) return;
      this.#lastChat = event.at_ms;
      listener.onChat(event);
    }, signal);
  }

  get online() {
    return this.#subscriptions.every(({ isSynced }) => isSynced);
  }

  get isHotSeat() {
    return this.#subscriptions.length > 1;
  }

  /** Whether a seat is kept for the player, who has yet to accept it. */
  get isInvited() {
    return Boolean(this.own.seat?.invited);
  }

  /** In a hot-seat game, whoever is to move. */
  get #active() {
    return this.#subscriptions.find(({ state }) => state?.legal.length) ?? this.own;
  }

  get pending() {
    return this.#active.pending;
  }

  /** @param {string} move */
  play(move) {
    this.#active.play(move);
  }

  /** Asks for a hint. An error is not shown once the position has changed. */
  hint() {
    const { connection, state } = this.own;
    if (!state) return;
    connection.request({ type: "hint", room: state.room }).catch((error) => {
      if (isSamePosition(state, this.own.state) && !this.#signal.aborted) showError(error);
    });
  }

  /** @type {(seat?: number, key?: string) => Promise<unknown>} */
  sit(seat, key) {
    return this.own.sit(seat, key).catch(showError);
  }

  /**
   * Resolves to whether it succeeded. An error is shown to the user.
   * @param {Envelope} request
   * @param {number} [seat] Which of two at one screen asks. The other agrees to an offer at once.
   */
  async request(request, seat) {
    const asker =
      seat === undefined ? this.own : this.#subscriptions.find(({ state }) => state?.you === seat);
    const others = this.#subscriptions.filter((subscription) => subscription !== asker);
    // Twice a move's time, since unlike a move it waits behind a hint.
    const timer = setTimeout(() => this.#reconnect(), 2 * this.own.connection.moveDeadline);
    try {
      if (!asker) throw new RequestError();
      for (const { connection } of [asker, ...(request.type === "offer" ? others : [])])
        await connection.request(request);
      return true;
    } catch (error) {
      showError(error);
      return false;
    } finally {
      clearTimeout(timer);
    }
  }

  /** After a silence. If one socket has died, so has the other. */
  #reconnect() {
    for (const { connection } of this.#subscriptions) connection.reconnect();
  }

  /**
   * @param {Connection} connection
   * @param {string} room
   */
  #subscribe(connection, room) {
    const listener = { onChange: () => this.#changed(), onSilence: () => this.#reconnect() };
    const subscription = new RoomSubscription(connection, room, listener, this.#signal);
    const enter = () =>
      subscription.enter(Boolean(this.#listener.onlyWatches)).catch((error) => {
        if (this.#signal.aborted) return;
        if (!(error instanceof RequestError && error.isTemporary)) this.#listener.onError(error);
        else if (error.response?.retry_ms)
          setTimeout(enter, Math.max(error.response.retry_ms, RETRY_MS));
        else if (error.response) this.#listener.onError(error);
      });
    connection.listen((event) => {
      if (event.type === "welcome") enter();
      if (event.type === "rejected") this.#listener.onError(event.error);
    }, this.#signal);
    if (connection.online) enter();
    this.#subscriptions.push(subscription);
    return subscription;
  }

  #changed() {
    const { state, isSynced } = this.own;
    if (this.#signal.aborted || !state || (!isSynced && this.own.connection.online)) return;
    const { player } = secondPlayer();
    const hasSecondPlayer = player && state.seats.some((seat) => seat?.player === player);
    if (hasSecondPlayer && state.you != null && !this.isHotSeat) {
      const second = connectSecondPlayer();
      this.#signal.addEventListener("abort", () => second.close());
      this.#subscribe(second, state.room);
    }
    recordHand(state);
    // Two connections receive a move at different moments, so show the newer state.
    const active = this.#active.state ?? state;
    this.#listener.show(active.rev >= state.rev ? active : state);
  }
}
