// One player's WebSocket, which mends itself.

/** @import { Envelope, Error as Refused, Message, Welcome } from "protocol" */
/**
 * While `offline` it keeps trying, and `why` is the server's reason for a wait. Once `barred` it
 * does nothing until resumed.
 * @typedef {Message | {type: "offline", why?: Refusal} | {type: "barred", why: Refusal}} News
 */
/** @typedef {{name?: string, token?: string, password?: string}} Credentials */
/** @typedef {{resolve: (room?: string) => void, reject: (why: Refusal) => void}} Pending */

import { ROOT } from "../site.js";
import { recall, remember } from "../storage.js";

const PING_INTERVAL_MS = 20_000;
const ANSWER_DEADLINE_MS = 10_000;
/** After a lock screen the socket is likely dead, and the person is looking. */
const WAKING_DEADLINE_MS = 3000;
const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [250, 5000];
/** A connection that lasts this long resets the back-off. */
const STEADY_MS = 10_000;
const IDENTITY_FAULTS = ["bad_token", "bad_name", "name_taken"];

/** The server said no or, with nothing `sent`, could not be asked. */
export class Refusal extends Error {
  /** @param {Refused} [sent] */
  constructor(sent) {
    super(sent?.message ?? "offline");
    this.sent = sent;
  }

  get isTemporary() {
    return !this.sent || ["unavailable", "rate_limited"].includes(this.sent.code);
  }

  get wantsServerPassword() {
    return this.sent?.code === "bad_password" && !this.sent.key?.startsWith("account.");
  }

  /** The name is an account's, and this browser is not signed in to it. */
  get wantsSignIn() {
    return ["account.sign_in", "account.signed_out"].includes(this.sent?.key ?? "");
  }
}

export class Connection {
  online = false;
  /** @type {Welcome | undefined} */
  welcome;
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Set<(news: News) => void>} */
  #listeners = new Set();
  /** @type {Map<number, Pending>} */
  #pending = new Map();
  #lastId = 0;
  #wait = FIRST_WAIT_MS;
  #signedInAt = Infinity;
  /** The next thing to do if nothing is heard: ping, give up, or try again. */
  #timer = 0;
  #closing = new AbortController();
  #credentials;
  /** When the server may next be tried. */
  #notBefore = 0;
  /** @type {string | undefined} The server's password as typed, until it proves right. */
  #typed;

  /** @param {Credentials} credentials */
  constructor(credentials) {
    this.#credentials = credentials;
    /**
     * Waits for as long as the server is out of reach, and fails only if it says no.
     * @type {Promise<Welcome>}
     */
    this.signedIn = new Promise((resolve, reject) => {
      this.listen((news) => news.type === "welcome" && resolve(news));
      this.listen((news) => news.type === "barred" && reject(news.why));
    });
    // Listeners are told as well, so nobody has to await it.
    this.signedIn.catch(() => {});
    const { signal } = this.#closing;
    addEventListener("online", () => this.#wake(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake(), {
      signal,
    });
    this.#connect();
  }

  /** Who it is signed in as, or is trying to be. */
  get name() {
    return this.#credentials.name;
  }

  /**
   * @param {(news: News) => void} listener
   * @param {AbortSignal} [until]
   */
  listen(listener, until) {
    if (until?.aborted) return;
    this.#listeners.add(listener);
    until?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /**
   * Calls `act` now, and again after each reconnect, since the server forgets what was asked.
   * @param {() => unknown} act
   * @param {AbortSignal} until
   */
  nowAndOnReconnect(act, until) {
    this.listen(({ type }) => type === "welcome" && act(), until);
    act();
  }

  /**
   * Resolves after the answer has gone to the listeners, with the room's code if one was entered.
   * @param {Envelope} request
   */
  ask(request) {
    return this.online ? this.#send(request) : Promise.reject(new Refusal());
  }

  /**
   * Tries again after being barred.
   * @param {string} [password] The server's.
   */
  resume(password) {
    this.#typed = password;
    if (!this.#socket) this.#connect();
  }

  close() {
    this.#closing.abort();
    this.#listeners.clear();
    this.#drop();
  }

  /**
   * @param {Envelope} request
   * @returns {Promise<string | undefined>}
   */
  #send(request) {
    const id = ++this.#lastId;
    this.#socket?.send(JSON.stringify({ ...request, id }));
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  #connect() {
    this.#notBefore = 0;
    const socket = new WebSocket(new URL("ws", ROOT).href.replace(/^http/, "ws"));
    socket.onopen = () => this.#sayHello();
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#drop();
    this.#socket = socket;
    this.#after(ANSWER_DEADLINE_MS, () => this.#drop());
  }

  #sayHello() {
    const server_password = this.#typed ?? (recall("password", "") || undefined);
    this.#send({ type: "hello", protocol: 1, server_password, ...this.#credentials }).catch(
      (refusal) => {
        const { name, token } = this.#credentials;
        if (refusal.isTemporary) {
          if (refusal.sent) this.#drop(refusal);
        } else if (
          refusal.sent.key !== "account.sign_in" &&
          IDENTITY_FAULTS.includes(refusal.sent.code) &&
          (token || (name && this.welcome))
        ) {
          // The server has forgotten this player: try their name, and after that any.
          this.#credentials = token ? { name } : {};
          this.#sayHello();
        } else {
          // A password that has been changed would count as a wrong guess at every reload.
          if (refusal.wantsServerPassword && !this.#typed) remember("password", "");
          this.#bar(refusal);
        }
      },
    );
  }

  /** @param {Message} message */
  #receive(message) {
    this.#after(PING_INTERVAL_MS, () => this.#ping(ANSWER_DEADLINE_MS));
    // Every request has an id, so a refusal without one is about the connection itself.
    if (message.type === "error" && message.id == null && message.code === "not_allowed") {
      return this.#bar(new Refusal(message));
    }
    if (message.type === "ok" || message.type === "error") {
      const pending = this.#pending.get(message.id ?? 0);
      this.#pending.delete(message.id ?? 0);
      if (message.type === "ok") pending?.resolve(message.room ?? undefined);
      else pending?.reject(new Refusal(message));
      return;
    }
    if (message.type === "welcome") {
      if (this.#typed) remember("password", this.#typed);
      this.#credentials = { name: message.name, token: message.token };
      [this.welcome, this.online, this.#signedInAt] = [message, true, performance.now()];
    }
    this.#tell(message);
  }

  /** @param {News} news */
  #tell(news) {
    for (const listener of [...this.#listeners]) listener(news);
  }

  /**
   * A page cannot see the server's own pings, so it has to ask.
   * @param {number} deadline
   */
  #ping(deadline) {
    this.ask({ type: "ping" }).catch(() => {});
    this.#after(deadline, () => this.#drop());
  }

  #wake() {
    if (this.online) this.#ping(WAKING_DEADLINE_MS);
    else if (!this.#socket && performance.now() >= this.#notBefore) this.#connect();
  }

  /** @param {Refusal} why */
  #bar(why) {
    this.#drop();
    clearTimeout(this.#timer);
    this.#notBefore = Infinity;
    this.#tell({ type: "barred", why });
  }

  /** @param {Refusal} [why] */
  #drop(why) {
    const socket = this.#socket;
    if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
    socket?.close();
    [this.#socket, this.online] = [undefined, false];
    for (const { reject } of this.#pending.values()) reject(new Refusal());
    this.#pending.clear();
    this.#tell({ type: "offline", why });

    if (performance.now() - this.#signedInAt > STEADY_MS) this.#wait = FIRST_WAIT_MS;
    this.#signedInAt = Infinity;
    const asked = why?.sent?.retry_ms ?? 0;
    this.#notBefore = performance.now() + asked;
    this.#after(asked + this.#wait * (0.5 + Math.random() / 2), () => this.#connect());
    this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT_MS);
  }

  /**
   * @param {number} ms
   * @param {() => void} act
   */
  #after(ms, act) {
    clearTimeout(this.#timer);
    if (!this.#closing.signal.aborted) this.#timer = setTimeout(act, ms);
  }
}
