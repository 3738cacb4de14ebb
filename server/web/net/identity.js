// This browser's players. Tokens are saved by name, so returning to a name returns to its seats.

/** @typedef {{name: string, token: string, player: string}} Identity */

import { getStored, setStored } from "../storage.js";
import { Connection } from "./connection.js";

const NAMES_KEPT = 10;

/** @returns {Identity[]} The latest first. */
function savedIdentities() {
  return getStored("identities", []);
}

/**
 * Connects under a name, or as whoever was here last.
 * @param {string} [name]
 * @param {string} [password] An account's.
 */
export function connectAs(name, password) {
  const saved = savedIdentities().find(
    (one) => !name || one.name.toLowerCase() === name.toLowerCase(),
  );
  return connect(saved && !password ? saved : { name, password }, (identity) => {
    const others = savedIdentities().filter(
      ({ token }) => token !== identity.token && token !== saved?.token,
    );
    setStored("identities", [identity, ...others].slice(0, NAMES_KEPT));
  });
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
 * @param {(identity: Identity) => void} save
 */
function connect({ name, token, password }, save) {
  const connection = new Connection({ name, token, password });
  connection.listen((event) => {
    if (event.type === "welcome")
      save({ name: event.name, token: event.token, player: event.player });
  });
  return connection;
}
