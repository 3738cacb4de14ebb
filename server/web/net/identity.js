// Who this browser is. It keeps the players that it has been, so that signing out returns to its guest.

/** @typedef {{name: string, token: string, player: string, account?: boolean}} Identity */

import { getStored, setStored } from "../storage.js";
import { Connection } from "./connection.js";

const IDENTITIES_KEPT = 10;

/** @returns {Identity[]} The latest first. */
function savedIdentities() {
  return getStored("identities", []);
}

/** @param {string} name */
export function savedIdentity(name) {
  return savedIdentities().find((one) => one.name.toLowerCase() === name.toLowerCase());
}

/** Connects as whoever was here last, or else as a new guest. */
export function connectAsLast() {
  const [last] = savedIdentities();
  if (last) return connect(last, (identity, before = last) => save(identity, before));
  // Tabs that open together each get a guest. The one that is saved stays, and the others reload as it.
  const isSuperseded = () => {
    const saved = savedIdentities();
    const isOwn = (/** @type {Identity} */ one) => one.player === own?.player;
    return Boolean(saved.length) && !saved.some(isOwn);
  };
  /** @type {Identity | undefined} */
  let own;
  addEventListener("storage", () => isSuperseded() && location.reload());
  return connect({}, (identity) => {
    if (isSuperseded()) return location.reload();
    save(identity, own);
    own = identity;
  });
}

/**
 * Connects as an account or, without a password, as a saved player of that name.
 * @param {string} name
 * @param {string} [password]
 */
export function connectAs(name, password) {
  return connect((!password && savedIdentity(name)) || { name, password }, save);
}

/**
 * Saves a player in the place of `known`, so that a tab which reconnects does not change who the
 * browser is. Without that, it becomes the browser's player.
 * @param {Identity} identity
 * @param {Identity} [known] The same player, or one that the server has forgotten.
 */
function save(identity, known) {
  const saved = savedIdentities();
  const place = Math.max(
    saved.findIndex(({ player }) => player === known?.player),
    0,
  );
  const others = saved.filter(
    ({ player }) => player !== identity.player && player !== known?.player,
  );
  others.splice(place, 0, identity);
  setStored("identities", others.slice(0, IDENTITIES_KEPT));
}

/**
 * Drops the token of that name, and reloads the page as the previous player, or a new guest.
 * @param {string} [name]
 */
export function forgetAndReload(name) {
  setStored(
    "identities",
    savedIdentities().filter((one) => one.name !== name),
  );
  location.reload();
}

/** @returns {Partial<Identity>} The second person at this screen, if there has been one. */
export function secondPlayer() {
  return getStored("partner", {});
}

export function connectSecondPlayer() {
  return connect(secondPlayer(), (identity) => setStored("partner", identity));
}

/**
 * @param {import("./connection.js").Credentials} credentials
 * @param {(identity: Identity, before?: Identity) => void} onChange
 */
function connect({ name, token, password, account }, onChange) {
  const connection = new Connection({ name, token, password, account });
  /** @type {Identity | undefined} */
  let before;
  connection.listen(({ type }) => {
    if (!connection.welcome || (type !== "welcome" && type !== "identity")) return;
    const { name, token, player, account } = connection.welcome;
    const identity = { name, token, player, account };
    onChange(identity, before);
    before = identity;
  });
  return connection;
}
