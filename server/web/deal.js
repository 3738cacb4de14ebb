// Having a say in a deal, and checking afterwards that the server kept to it.

/** @import { State } from "protocol" */
/** @typedef {{commitment: string, nonce: string, hand?: string[], table?: string[]}} Seen */

import { FACES, JOKER, SUITS } from "./games/cards.js";
import { recall, remember } from "./storage.js";

const DEALS_KEPT = 20;

/**
 * What this browser saw of a room's deal.
 * @param {string} room
 * @returns {Seen | undefined}
 */
export function seenOf(room) {
  return recall("deals", /** @type {Record<string, Seen>} */ ({}))[`#${room}`];
}

/**
 * @param {string} room
 * @param {Seen} seen
 */
function note(room, seen) {
  // The mark keeps a code of digits alone in its place among an object's keys.
  const deals = Object.entries({ ...recall("deals", {}), [`#${room}`]: seen });
  remember("deals", Object.fromEntries(deals.slice(-DEALS_KEPT)));
}

/**
 * The nonce to join with, if the room has cards still to deal.
 * @param {State} state
 */
export function nonceFor({ room, deal, status }) {
  if (!deal || status !== "waiting") return undefined;
  // Unlike randomUUID, getRandomValues is there on plain HTTP too.
  const fresh = {
    commitment: deal.commitment,
    nonce: hex(crypto.getRandomValues(new Uint8Array(16))),
  };
  const seen = seenOf(room) ?? fresh;
  note(room, seen);
  return seen.nonce;
}

/** @param {State} state */
export function noteHand({ room, deal, status, view }) {
  const seen = deal && status === "playing" && seenOf(room);
  if (seen && !seen.hand && "hand" in view && view.hand) {
    note(room, { ...seen, hand: view.hand, table: view.table });
  }
}

export function canCheckHere() {
  return Boolean(crypto.subtle);
}

/**
 * "proven" needs this browser's own nonce; "consistent" is all that an onlooker can know.
 * @param {State} state A finished game.
 * @returns {Promise<"proven" | "consistent" | "broken">}
 */
export async function checkDeal({ room, deal, rules, moves, movers = [] }) {
  const seen = seenOf(room);
  const seed = Uint8Array.from(deal?.seed?.match(/../g) ?? [], (byte) => parseInt(byte, 16));
  if (!deal || hex(await sha256(seed)) !== (seen ?? deal).commitment) return "broken";

  const key = await sha256([...seed, ...new TextEncoder().encode(deal.nonces.join(","))]);
  const deck = await shuffled(key, rules.variant !== "simple", rules.joker === true);
  /** @param {string} card */
  const holder = (card) => deck.indexOf(card) % 4;
  const playAgrees = moves.every(
    (move, ply) => !deck.includes(move) || holder(move) === movers[ply],
  );
  if (!playAgrees) return "broken";
  if (!seen?.hand) return "consistent";

  const seat = deal.nonces.indexOf(seen.nonce);
  /** @param {string} card */
  const wasInHand = (card) =>
    card !== JOKER && holder(card) === seat && !seen.table?.includes(card);
  const held = seen.hand.filter((card) => card !== JOKER);
  const handAgrees = held.length === deck.filter(wasInHand).length && held.every(wasInHand);
  return seat >= 0 && handAgrees ? "proven" : "broken";
}

/**
 * @param {Uint8Array} key
 * @param {boolean} withSevens
 * @param {boolean} withJoker
 */
async function shuffled(key, withSevens, withJoker) {
  const faces = FACES.filter((face) => withSevens || face !== "7");
  const deck = SUITS.flatMap((suit) => faces.map((face) => face + suit));
  if (withJoker) deck.push(JOKER);
  const stream = words(key);
  for (let last = deck.length - 1; last > 0;) {
    const word = (await stream.next()).value;
    if (word >= 2 ** 32 - (2 ** 32 % (last + 1))) continue;
    const other = word % (last + 1);
    [deck[last], deck[other]] = [deck[other], deck[last]];
    last -= 1;
  }
  return deck;
}

/**
 * @param {Uint8Array} key
 * @returns {AsyncGenerator<number, never>}
 */
async function* words(key) {
  for (let counter = 0; ; counter++) {
    const suffix = [24, 16, 8, 0].map((shift) => (counter >>> shift) & 255);
    const block = new DataView((await sha256([...key, ...suffix])).buffer);
    for (let at = 0; at < 32; at += 4) yield block.getUint32(at);
  }
}

/** @param {Iterable<number>} bytes */
async function sha256(bytes) {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", Uint8Array.from(bytes)));
}

/** @param {Uint8Array} bytes */
function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
