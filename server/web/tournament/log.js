// What has been done in a tournament, the latest first.

/** @import { LogEntry, Text } from "protocol" */
/** @import { Event } from "./event.js" */

import { button, div, fill, h } from "../dom.js";
import { joinFacts, momentText } from "../format.js";
import { serverText, shownName, t } from "../i18n.js";
import { showError } from "../notifications.js";

/** @param {Text} text A line of the log, or a warning. Its arguments may be made-up names. */
export function eventText(text) {
  const args = Object.entries(text.args ?? {}).map(([key, value]) => [key, shownName(`${value}`)]);
  return serverText({ ...text, args: Object.fromEntries(args) });
}

/** @type {(connection: import("../net/connection.js").Connection, tournament: string) => {element: HTMLElement, show: (event: Event) => void}} */
export function createLog(connection, tournament) {
  /** @type {HTMLElement[]} By number. A slow reader's has gaps. */
  const lines = [];
  /** The number from which it has none. */
  let before = 0;
  const list = h("ol", { class: "log" });
  const loadEarlier = () =>
    connection
      .query({ type: "tournament_log", tournament, before })
      .then(({ entries }) => add(entries), showError);
  const more = button(t("history.more"), loadEarlier);

  /** @param {LogEntry[]} entries */
  function add(entries) {
    for (const entry of entries) {
      const facts = joinFacts(momentText(entry.at_ms), entry.by && shownName(entry.by));
      lines[entry.number] ??= h("li", {}, eventText(entry), h("small", { class: "muted" }, facts));
    }
    for (before = lines.length; lines[before - 1];) before--;
    fill(list, lines.slice(before).reverse());
    more.hidden = before <= 1;
  }
  return { element: div("stack", list, more), show: ({ log }) => add(log) };
}
