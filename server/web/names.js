// The names that the server makes up, in the page's language. People's own are shown as they are.

import { find, t } from "./i18n.js";

/** @param {string} name A player's. */
export function shownName(name) {
  const [, kind, number] = name.match(/^(Bot |Guest-|Player )(\d+)$/) ?? [];
  if (kind === "Bot ") return t("seat.bot", { number });
  if (kind === "Guest-") return t("seat.guest", { number });
  return kind ? t("seat.player", { number }) : name;
}

/** @param {string} table A standing table's name. */
export function shownTable(table) {
  return find(`table_name.${table}`) ?? table;
}
