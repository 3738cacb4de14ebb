// Who this browser is. Tokens are kept by name, so going back to a name goes back to its seats.

/** @typedef {{name: string, token: string, player: string}} Identity */

import { recall, remember } from "../storage.js";
import { Connection } from "./connection.js";

const NAMES_KEPT = 10;

/** @returns {Identity[]} The latest first. */
function known() {
  return recall("identities", []);
}

/**
 * Connects under a name, or as whoever was here last.
 * @param {string} [name]
 * @param {string} [password] An account's.
 */
export function connectAs(name, password) {
  const saved = known().find((one) => !name || one.name.toLowerCase() === name.toLowerCase());
  return connect(saved && !password ? saved : { name, password }, (identity) => {
    const others = known().filter(
      ({ token }) => token !== identity.token && token !== saved?.token,
    );
    remember("identities", [identity, ...others].slice(0, NAMES_KEPT));
  });
}

/**
 * Drops the token of that name, and starts the page over as whoever was here before, or a new guest.
 * @param {string} [name]
 */
export function startOverWithout(name) {
  remember(
    "identities",
    known().filter((one) => one.name !== name),
  );
  location.reload();
}

/** @returns {Partial<Identity>} The second person at this screen, if there has been one. */
export function partner() {
  return recall("partner", {});
}

export function connectPartner() {
  return connect(partner(), (identity) => remember("partner", identity));
}

/**
 * @param {import("./connection.js").Credentials} credentials
 * @param {(identity: Identity) => void} save
 */
function connect({ name, token, password }, save) {
  const connection = new Connection({ name, token, password });
  connection.listen((news) => {
    if (news.type === "welcome") save({ name: news.name, token: news.token, player: news.player });
  });
  return connection;
}
