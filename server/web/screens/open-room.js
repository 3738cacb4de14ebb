// Opens the room that the new-game form describes.

/** @import { GameInfo, Level } from "protocol" */
/** @import { App } from "../main.js" */

import { nonceFor } from "../deal.js";
import { wireName } from "../i18n.js";
import { RequestError } from "../net/connection.js";
import { connectSecondPlayer } from "../net/identity.js";
import { navigate, quickPath, roomPath } from "../routes.js";
import { readClock, readRules } from "./game-fields.js";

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

/** @param {Record<string, string>} values The form's. */
function invitedNames(values) {
  return Object.entries(values)
    .filter(([field, typed]) => field.startsWith("invite.") && typed.trim())
    .map(([, typed]) => wireName(typed.trim()));
}

/**
 * Opens the room, fills it as asked, and goes there. If `app.signal` is aborted first, it starts no game.
 * @param {App} app
 * @param {GameInfo} info
 * @param {Record<string, string>} values
 * @param {Parameters<typeof navigate>[1]} [method]
 */
export async function openRoom({ connection, signal }, info, values, method) {
  const rules = readRules(info, values);
  if (values.with === "quick")
    return navigate(quickPath(info.game, { ...rules, clock: values.quick_clock }));
  const anySeat = Math.floor(Math.random() * info.seats);
  const seat =
    values.with === "watch" ? null : values.seat === "any" ? anySeat : Number(values.seat ?? 0);
  const days = Number(values.days) || undefined;
  const clock = days ? undefined : readClock(values);
  const moves = splitMoves(values.moves ?? "");

  /** @type {Map<string, import("protocol").State>} */
  const states = new Map();
  const listening = new AbortController();
  connection.listen(
    (event) => event.type === "state" && states.set(event.room, event),
    listening.signal,
  );
  const request = {
    game: info.game,
    rules,
    seat,
    clock,
    days,
    setup: values.setup?.trim() ? values.setup : undefined,
    moves: moves.length ? moves : undefined,
    invite: invitedNames(values),
    series: Number(values.series) || undefined,
    // At a shared screen, a stranger might otherwise take the second seat.
    private: Boolean(values.private ?? values.private_invitation) || values.with === "screen",
    rated: Boolean(values.rated),
  };
  const room = `${await connection.request({ type: "create", ...request }).finally(() => listening.abort())}`;
  const leave = () => connection.tell({ type: "leave", room });
  if (signal.aborted) return leave();
  try {
    const state = states.get(room);
    if (state?.deal && seat !== null)
      await connection.request({ type: "join", room, nonce: nonceFor(state) });
    if (values.level)
      await connection.request({ type: "start", room, level: /** @type {Level} */ (values.level) });
    if (values.with === "screen") await seatSecondPlayer(room);
  } catch (error) {
    // If only the connection was lost, the game may have started.
    if (!(error instanceof RequestError) || error.response) {
      leave();
      throw error;
    }
  }
  navigate(roomPath(room), method);
}

/** @param {string} room */
async function seatSecondPlayer(room) {
  const second = connectSecondPlayer();
  await second.signedIn;
  await second.request({ type: "join", room }).finally(() => second.close());
}
