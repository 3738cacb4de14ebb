// The form for a new game, built from what the server says that it offers.

/** @import { GameInfo, Level, TimeControl } from "protocol" */
/** @import { App } from "../main.js" */
/** @typedef {[value: string, label: string]} Choice */

import { nonceFor } from "../deal.js";
import { fill, h } from "../dom.js";
import { find, nameOf, t } from "../i18n.js";
import { connectPartner } from "../net/identity.js";
import { explain, openDialog } from "../notices.js";
import { go, roomPath } from "../site.js";
import { recall, remember } from "../storage.js";

const CLOCKS = ["1+0", "3+2", "5+3", "10+5"];

/**
 * @param {App} app
 * @param {GameInfo} info
 * @param {{rules: Record<string, unknown>, moves: string[], seat: number}} [from] A position to play on from.
 */
export function openNewGame(app, info, from) {
  const last = recall(`last.${info.game}`, /** @type {Record<string, string>} */ ({}));
  for (const [name, choice] of Object.entries(from?.rules ?? {}))
    last[`rule.${name}`] = `${choice}`;
  if (from) last.seat = `${from.seat}`;
  /** @type {(name: string, legend: string, choices: Choice[], usual?: string) => HTMLFieldSetElement} */
  const group = (name, legend, choices, usual = choices[0][0]) =>
    radios(
      name,
      legend,
      choices,
      choices.some(([value]) => value === last[name]) ? last[name] : usual,
    );
  const named = (/** @type {unknown} */ word) => /** @type {Choice} */ ([`${word}`, nameOf(word)]);

  const options = info.rules.map((rule) =>
    group(`rule.${rule.name}`, nameOf(rule.name), rule.choices.map(named), `${rule.default}`),
  );
  const level = group("level", t("new.level"), info.levels.map(named), info.default_level);
  const seat = group("seat", t("new.seat"), seatChoices(info));
  /** @type {Choice[]} */
  const clocks = CLOCKS.map((clock) => [clock, clock]);
  const ownClock = h("input", {
    name: "own_clock",
    value: last.own_clock ?? "15+10",
    pattern: String.raw`\s*\d+(\.\d+)?\s*(\+\s*\d+\s*)?`,
    required: true,
  });
  const ownClockField = h("label", { class: "field" }, t("new.own_clock"), ownClock);
  const moves = h(
    "label",
    { class: "field" },
    t("new.moves"),
    h("input", {
      name: "moves",
      value: from?.moves.join(" "),
      autocomplete: "off",
      autocapitalize: "none",
    }),
  );
  const fault = h("p", { class: "fault", role: "alert" });
  const start = h("button", { class: "primary", autofocus: true }, t("new.start"));
  const form = h(
    "form",
    { class: "stack" },
    group("with", t("new.with"), companyChoices(info)),
    level,
    options,
    seat,
    group("clock", t("new.clock"), [["", nameOf("none")], ...clocks, ["own", t("new.other")]]),
    ownClockField,
    h(
      "label",
      { class: "check" },
      h("input", { type: "checkbox", name: "private", checked: Boolean(last.private) }),
      t("new.private"),
    ),
    info.board_game &&
      h("details", { open: Boolean(from) }, h("summary", {}, t("new.from_position")), moves),
    fault,
    start,
  );

  const answers = () =>
    Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, `${value}`]));
  // A disabled field is left out of the answers, and so takes the server's default.
  const showWhatApplies = () => {
    const chosen = answers();
    for (const [index, { requires = {} }] of info.rules.entries()) {
      options[index].disabled = Object.entries(requires).some(
        ([other, needed]) => chosen[`rule.${other}`] !== `${needed}`,
      );
    }
    level.disabled = !["bots", "watch"].includes(chosen.with);
    level.hidden = info.levels.length < 2;
    seat.disabled = ["screen", "watch"].includes(chosen.with);
    seat.hidden = info.seats < 2;
    ownClockField.hidden = ownClock.disabled = chosen.clock !== "own";
  };
  form.addEventListener("change", showWhatApplies);
  form.addEventListener("submit", async (submit) => {
    submit.preventDefault();
    const chosen = answers();
    remember(`last.${info.game}`, chosen);
    start.disabled = true;
    await open(app, info, chosen).catch((error) => fill(fault, explain(error)));
    start.disabled = false;
  });
  showWhatApplies();
  openDialog(nameOf(info.game), h("p", { class: "muted" }, find(`about.${info.game}`)), form);
}

/**
 * @param {string} name
 * @param {string} legend
 * @param {Choice[]} choices
 * @param {string} chosen
 */
function radios(name, legend, choices, chosen) {
  const radio = (/** @type {Choice} */ [value, label]) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name, value, checked: value === chosen }),
      h("span", {}, label),
    );
  return h(
    "fieldset",
    {},
    h("legend", {}, legend),
    h("div", { class: "segments" }, choices.map(radio)),
  );
}

/**
 * @param {GameInfo} info
 * @returns {Choice[]}
 */
function companyChoices({ seats, board_game }) {
  /** @type {Choice} */
  const watch = ["watch", t("new.watch")];
  if (seats === 1) return [["alone", t("new.alone")], watch];
  /** @type {Choice[]} */
  const shared = board_game ? [["screen", t("new.screen")]] : [];
  return [["bots", t("new.bots")], ["people", t("new.people")], ...shared, watch];
}

/**
 * @param {GameInfo} info
 * @returns {Choice[]}
 */
function seatChoices({ seats, board_game }) {
  const labels = board_game
    ? [t("new.first"), t("new.second")]
    : Array.from({ length: seats }, (_, seat) => `${seat + 1}`);
  return [
    ...labels.map((label, seat) => /** @type {Choice} */ ([`${seat}`, label])),
    ["any", t("new.random")],
  ];
}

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
 */
async function open({ connection }, info, chosen) {
  const rules = Object.fromEntries(
    info.rules.map(({ name, choices }) => [
      name,
      choices.find((choice) => `${choice}` === chosen[`rule.${name}`]),
    ]),
  );
  const anySeat = Math.floor(Math.random() * info.seats);
  const seat =
    chosen.with === "watch" ? null : chosen.seat === "any" ? anySeat : Number(chosen.seat ?? 0);
  const clock = readClock(chosen.own_clock ?? chosen.clock);
  const moves = splitMoves(chosen.moves ?? "");

  /** @type {Map<string, import("protocol").State>} */
  const states = new Map();
  const opening = new AbortController();
  connection.listen((news) => news.type === "state" && states.set(news.room, news), opening.signal);
  const request = { game: info.game, rules, seat, clock, moves, private: Boolean(chosen.private) };
  const room = `${await connection.ask({ type: "create", ...request }).finally(() => opening.abort())}`;
  try {
    const state = states.get(room);
    if (state?.deal && seat !== null)
      await connection.ask({ type: "join", room, nonce: nonceFor(state) });
    if (chosen.level)
      await connection.ask({ type: "start", room, level: /** @type {Level} */ (chosen.level) });
    if (chosen.with === "screen") await seatPartner(room);
  } finally {
    go(roomPath(room));
  }
}

/** @param {string} room */
async function seatPartner(room) {
  const second = connectPartner();
  await second.signedIn;
  await second.ask({ type: "join", room }).finally(() => second.close());
}
