// The fair deal: adds this browser's nonce to the shuffle, and checks the cards after the game.

/** @import { State } from "protocol" */
/** @typedef {{commitment: string, nonce: string, hand?: string[], table?: string[]}} DealRecord */

import { FACES, JOKER, SUITS } from "./games/cards.js";
import { getStored, setStored } from "./storage.js";

const DEALS_KEPT = 20;

/**
 * What this browser recorded of a room's deal.
 * @param {string} room
 * @returns {DealRecord | undefined}
 */
export function dealRecord(room) {
  return getStored("deals", /** @type {Record<string, DealRecord>} */ ({}))[`#${room}`];
}

/**
 * @param {string} room
 * @param {DealRecord} record
 */
function saveRecord(room, record) {
  // The `#` keeps insertion order, since an object sorts keys that are all digits.
  const deals = Object.entries({ ...getStored("deals", {}), [`#${room}`]: record });
  setStored("deals", Object.fromEntries(deals.slice(-DEALS_KEPT)));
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
  const record = dealRecord(room) ?? fresh;
  saveRecord(room, record);
  return record.nonce;
}

/** @param {State} state */
export function recordHand({ room, deal, status, view }) {
  const record = deal && status === "playing" && dealRecord(room);
  if (record && !record.hand && "hand" in view && view.hand) {
    saveRecord(room, { ...record, hand: view.hand, table: view.table });
  }
}

export function canCheckHere() {
  return Boolean(crypto.subtle);
}

/**
 * "proven" needs this browser's own nonce; "consistent" is all that a spectator can know.
 * @param {State} state A finished game.
 * @returns {Promise<"proven" | "consistent" | "broken">}
 */
export async function checkDeal({ room, deal, rules, moves, movers = [] }) {
  const record = dealRecord(room);
  const seed = Uint8Array.from(deal?.seed?.match(/../g) ?? [], (byte) => parseInt(byte, 16));
  if (!deal || hex(await sha256(seed)) !== (record ?? deal).commitment) return "broken";

  const key = await sha256([...seed, ...new TextEncoder().encode(deal.nonces.join(","))]);
  const deck = await shuffled(key, rules.variant !== "simple", rules.joker === true);
  /** @param {string} card */
  const holder = (card) => deck.indexOf(card) % 4;
  const playAgrees = moves.every(
    (move, ply) => !deck.includes(move) || holder(move) === movers[ply],
  );
  if (!playAgrees) return "broken";
  if (!record?.hand) return "consistent";

  const seat = deal.nonces.indexOf(record.nonce);
  /** @param {string} card */
  const wasInHand = (card) =>
    card !== JOKER && holder(card) === seat && !record.table?.includes(card);
  const held = record.hand.filter((card) => card !== JOKER);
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
  const stream = randomWords(key);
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
async function* randomWords(key) {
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
