// This screen's stay in a room: one person's, or that of two who share the screen.

/** @import { Chat, Envelope, State } from "protocol" */
/** @import { Connection } from "./connection.js" */
/**
 * @typedef {object} Onlooker
 * @property {(state: State) => void} show
 * @property {(line: Chat) => void} hear
 * @property {(why: unknown) => void} lost The room cannot be entered.
 */

import { noteHand } from "../deal.js";
import { complain } from "../notices.js";
import { Refusal } from "./connection.js";
import { Follower } from "./follower.js";
import { connectPartner, partner } from "./identity.js";

const RETRY_MS = 1000;

export class Visit {
  /** @type {Follower[]} */
  #followers = [];
  #lastChat = 0;
  /** @type {number | undefined} The ply that a move is on its way for. */
  #movingAt;
  #onlooker;
  #until;

  /**
   * @param {Connection} connection
   * @param {string} room
   * @param {Onlooker} onlooker
   * @param {AbortSignal} until
   */
  constructor(connection, room, onlooker, until) {
    this.#onlooker = onlooker;
    this.#until = until;
    this.own = this.#follow(connection, room);
    until.addEventListener("abort", () => this.own.leave());
    connection.listen((news) => {
      const isHere = news.type === "chat" && news.room === this.own.state?.room;
      // The recent lines come again after each reconnect.
      if (!isHere || news.at_ms <= this.#lastChat) return;
      this.#lastChat = news.at_ms;
      onlooker.hear(news);
    }, until);
  }

  get online() {
    return this.#followers.every(({ settled }) => settled);
  }

  get isShared() {
    return this.#followers.length > 1;
  }

  /** At a shared screen, whoever is to move. */
  get #active() {
    return this.#followers.find(({ state }) => state?.legal.length) ?? this.own;
  }

  /** @param {string} move */
  async play(move) {
    // A move's `ok` waits behind a slow hint, so only a second move for the same ply is held back.
    const ply = this.#active.state?.ply;
    if (this.#movingAt === ply) return;
    this.#movingAt = ply;
    await this.#active.play(move, complain).catch(complain);
    if (this.#movingAt === ply) this.#movingAt = undefined;
  }

  /** Asks for a hint. A refusal is of no interest once the position has passed. */
  hint() {
    const { connection, state } = this.own;
    if (!state) return;
    connection.ask({ type: "hint", room: state.room }).catch((error) => {
      if (this.own.state?.ply === state.ply && !this.#until.aborted) complain(error);
    });
  }

  /** @param {number} [seat] */
  sit(seat) {
    this.own.sit(seat).catch(complain);
  }

  /**
   * Resolves to whether it was done; the person is told why not.
   * @param {Envelope} request
   */
  async ask(request) {
    // Two at one screen have agreed already, so both ask: first the one who has just moved.
    const waiting = this.#followers.filter((follower) => follower !== this.#active);
    const askers = [...(request.type === "offer" ? waiting : []), this.#active];
    try {
      for (const { connection } of askers) await connection.ask(request);
      return true;
    } catch (error) {
      complain(error);
      return false;
    }
  }

  /**
   * @param {Connection} connection
   * @param {string} room
   */
  #follow(connection, room) {
    const follower = new Follower(connection, room, () => this.#changed(), this.#until);
    const enter = () =>
      follower.enter().catch((error) => {
        if (this.#until.aborted) return;
        if (!(error instanceof Refusal && error.isTemporary)) this.#onlooker.lost(error);
        else if (error.sent?.retry_ms) setTimeout(enter, Math.max(error.sent.retry_ms, RETRY_MS));
        else if (error.sent) this.#onlooker.lost(error);
      });
    connection.listen((news) => {
      if (news.type === "welcome") enter();
      if (news.type === "barred") this.#onlooker.lost(news.why);
    }, this.#until);
    if (connection.online) enter();
    this.#followers.push(follower);
    return follower;
  }

  #changed() {
    const { state, settled } = this.own;
    if (this.#until.aborted || !state || (!settled && this.own.connection.online)) return;
    const { player } = partner();
    const seatsPartner = player && state.seats.some((seat) => seat?.player === player);
    if (seatsPartner && state.you != null && !this.isShared) {
      const second = connectPartner();
      this.#until.addEventListener("abort", () => second.close());
      this.#follow(second, state.room);
    }
    noteHand(state);
    // Two connections hear of a move at different moments; the newer news wins.
    const active = this.#active.state ?? state;
    this.#onlooker.show(active.rev >= state.rev ? active : state);
  }
}
