// Opening the room that the answers to the new-game form ask for.

/** @import { GameInfo, Level, TimeControl } from "protocol" */
/** @import { App } from "../main.js" */

import { nonceFor } from "../deal.js";
import { Refusal } from "../net/connection.js";
import { connectPartner } from "../net/identity.js";
import { go, quickPath, roomPath } from "../site.js";

/**
 * @param {string} written As in `5+3`, or empty.
 * @returns {TimeControl | undefined}
 */
function readClock(written) {
  const [minutes, seconds = 0] = written.split("+").map(Number);
  return written
    ? { initial_ms: Math.round(minutes * 60_000), increment_ms: seconds * 1000 }
    : undefined;
}

/**
 * Moves with anything between them, numbered or not, or run together as in `f5d6c3`.
 * @param {string} written
 */
function splitMoves(written) {
  const words = written
    .normalize("NFKC")
    .replace(/\d+\./g, " ")
    .split(/[\s,;、]+/);
  return words.flatMap((word) => word.match(/^\d/.test(word) ? /\d+\D*/g : /\D+\d*/g) ?? []);
}

/**
 * Opens the room, fills it as asked, and goes there.
 * @param {App} app
 * @param {GameInfo} info
 * @param {Record<string, string>} chosen
 * @param {Parameters<typeof go>[1]} [how]
 */
export async function openRoom({ connection }, info, chosen, how) {
  const rules = Object.fromEntries(
    info.rules.map(({ name, choices }) => [
      name,
      choices.find((choice) => `${choice}` === chosen[`rule.${name}`]),
    ]),
  );
  if (chosen.with === "quick") return go(quickPath(info.game, rules));
  const anySeat = Math.floor(Math.random() * info.seats);
  const seat =
    chosen.with === "watch" ? null : chosen.seat === "any" ? anySeat : Number(chosen.seat ?? 0);
  const clock = readClock(chosen.own_clock ?? chosen.clock ?? "");
  const moves = splitMoves(chosen.moves ?? "");

  /** @type {Map<string, import("protocol").State>} */
  const states = new Map();
  const opening = new AbortController();
  connection.listen((news) => news.type === "state" && states.set(news.room, news), opening.signal);
  const request = {
    game: info.game,
    rules,
    seat,
    clock,
    moves,
    // At a shared screen, a stranger might otherwise take the second seat.
    private: Boolean(chosen.private) || chosen.with === "screen",
    rated: Boolean(chosen.rated),
  };
  const room = `${await connection.ask({ type: "create", ...request }).finally(() => opening.abort())}`;
  try {
    const state = states.get(room);
    if (state?.deal && seat !== null)
      await connection.ask({ type: "join", room, nonce: nonceFor(state) });
    if (chosen.level)
      await connection.ask({ type: "start", room, level: /** @type {Level} */ (chosen.level) });
    if (chosen.with === "screen") await seatPartner(room);
  } catch (error) {
    // If only the connection was lost, the game may have started.
    if (!(error instanceof Refusal) || error.sent) {
      connection.ask({ type: "leave", room }).catch(() => {});
      throw error;
    }
  }
  go(roomPath(room), how);
}

/** @param {string} room */
async function seatPartner(room) {
  const second = connectPartner();
  await second.signedIn;
  await second.ask({ type: "join", room }).finally(() => second.close());
}
