// Formats seats, rules, clocks, ratings and results as text.

/** @import { Outcome, Seat, State, TimeControl } from "protocol" */
/** @typedef {State["rules"]} Rules */

import { find, nameOf, t } from "./i18n.js";
import { shownName } from "./names.js";

/**
 * @param {State} state
 * @param {number} seat
 */
export function nameAt(state, seat) {
  const name = state.seats[seat]?.name;
  return name ? shownName(name) : t("seat.vacant");
}

/** @param {string[]} items */
export function joinList(items) {
  return items.join(t("list.separator"));
}

/** @param {unknown[]} facts Those that are falsy are left out. */
export function joinFacts(...facts) {
  return facts.filter(Boolean).join(" · ");
}

/** @param {TimeControl} clock */
function timeControl({ initial_ms, increment_ms = 0 }) {
  const start = initial_ms % 15_000 ? `${initial_ms / 1000}s` : initial_ms / 60_000;
  return `${start}+${increment_ms / 1000}`;
}

/**
 * The variant first, since the other options refine it.
 * @param {Rules} rules
 */
function inReadingOrder(rules) {
  return Object.entries(rules).sort(
    ([a], [b]) => Number(b === "variant") - Number(a === "variant"),
  );
}

/**
 * The options that are turned on, the time control, and whether it is rated.
 * @param {{rules: Rules, clock?: TimeControl | null, rated?: boolean}} room
 */
export function settingsText({ rules, clock, rated }) {
  const chosen = inReadingOrder(rules).filter(([, choice]) => choice && choice !== "none");
  const names = chosen.map(([option, choice]) => nameOf(choice === true ? option : choice));
  return joinFacts(...names, clock && timeControl(clock), rated && t("rating.rated"));
}

/** @param {{rating: number, provisional: boolean}} rating */
export function ratingText({ rating, provisional }) {
  return `${rating}${provisional ? "?" : ""}`;
}

/**
 * @param {import("protocol").Profile} profile
 * @param {string} room
 */
export function ratingChange({ ratings }, room) {
  const changes = Object.values(ratings).flatMap((rating) => rating?.changes ?? []);
  const { rating, change = 0 } = changes.find((change) => change.room === room) ?? {};
  return rating === undefined
    ? undefined
    : t("table.rating", { rating, change: change < 0 ? change : `+${change}` });
}

/**
 * How to play, a paragraph each.
 * @param {string} game
 * @param {Rules} rules
 */
export function howToPlay(game, rules) {
  const options = inReadingOrder(rules).map(([name, choice]) =>
    find(`rules.${game}.${name}.${choice}`),
  );
  return [find(`rules.${game}`), ...options, find(`controls.${game}`)].filter(Boolean);
}

/**
 * The note beside a seat's name: its status, or else the kind of player.
 * @param {Seat} seat
 */
export function seatNote(seat) {
  if (seat.bot) return playerKind(seat);
  if (seat.resigned) return t("seat.resigned");
  if (seat.stand_in) return t("seat.stand_in");
  if (seat.away) return t("seat.away");
  if (seat.reserved) return t("seat.reserved");
  if (!seat.connected) return t("seat.offline");
  return playerKind(seat);
}

/**
 * A bot's level, that an engine plays, or nothing for a person.
 * @param {Seat} seat
 */
export function playerKind(seat) {
  if (seat.bot) return nameOf(seat.bot);
  return seat.engine ? nameOf("engine") : "";
}

/** @type {(state: State, byName: boolean) => string} Whose turn it is. */
export function turnText(state, byName) {
  if (state.legal.length > 0 && !byName) return t("headline.your_turn");
  return t("headline.their_turn", { name: nameAt(state, state.turn ?? 0) });
}

/**
 * Who won, and how.
 * @param {State} state
 * @param {Outcome} result
 * @param {boolean} [byName] Names the winner, even if it is the viewer.
 */
export function resultText(state, { ranks, reason }, byName) {
  const winners = [...ranks.keys()].filter((seat) => ranks[seat] === 1);
  const namesOf = (/** @type {number[]} */ seats) =>
    joinList(seats.map((seat) => nameAt(state, seat)));
  const [name, resigned] = [
    namesOf(winners),
    namesOf([...ranks.keys()].filter((seat) => state.seats[seat]?.resigned)),
  ];
  const detail = [
    state.closed ? t("ending.closed") : find(`ending.${reason}`),
    resigned && t("result.resigned", { names: resigned }),
    state.unrated && t("result.unrated"),
  ]
    .filter(Boolean)
    .join(" ");
  if (!ranks.length) return { headline: t("headline.abandoned"), detail };
  if (!winners.length) return { headline: t("headline.game_over"), detail };
  if (winners.length > 1 && winners.length === ranks.length) {
    return { headline: t("headline.draw"), detail };
  }
  const isYours = !byName && winners.length === 1 && winners[0] === state.you;
  return { headline: isYours ? t("headline.you_win") : t("headline.win", { name }), detail };
}

/**
 * As `4:05` or `24:00:00`, rounded up so that 0:00 means none.
 * @param {number} ms
 */
export function timeLeft(ms) {
  const seconds = Math.ceil(Math.max(ms, 0) / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const parts = hours ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return parts.map((part, index) => `${part}`.padStart(index ? 2 : 1, "0")).join(":");
}
