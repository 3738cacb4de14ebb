// The form for a new game, built from what the server says that it offers.

/** @import { GameInfo } from "protocol" */
/** @import { App } from "../main.js" */
/** @typedef {[value: string, label: string]} Choice */

import { openDialog } from "../dialogs.js";
import { div, fill, h, paragraph } from "../dom.js";
import { checkbox, formValues, labelled, requestForm } from "../forms.js";
import { find, nameOf, t } from "../i18n.js";
import { getStored, setStored } from "../storage.js";
import { openRoom } from "./open-room.js";

const CLOCKS = ["1+2", "3+2", "5+3", "10+5", "30+0"];

/**
 * @param {App} app
 * @param {GameInfo} info
 * @param {{rules: Record<string, unknown>, moves: string[], seat: number, colours: (string | undefined)[]}} [from]
 * A position to play on from, with each seat's colour there.
 */
export function openNewGame(app, info, from) {
  const last = getStored(`last.${info.game}`, /** @type {Record<string, string>} */ ({}));
  for (const [name, choice] of Object.entries(from?.rules ?? {}))
    last[`rule.${name}`] = `${choice}`;
  if (from) Object.assign(last, { seat: `${from.seat}`, with: "bots" });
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
  const level = group("level", t("new_game.level"), info.levels.map(named), info.default_level);
  const seat = group("seat", t("new_game.seat"), seatChoices(info));
  /** @type {Choice[]} */
  const clocks = CLOCKS.map((clock) => [clock, clock]);
  const ownClock = h("input", {
    name: "own_clock",
    value: last.own_clock ?? "15+10",
    pattern: String.raw`\s*\d+(\.\d+)?\s*(\+\s*\d+\s*)?`,
    required: true,
  });
  const ownClockField = labelled(t("new_game.own_clock"), ownClock);
  const moves = labelled(
    t("new_game.moves"),
    h("input", {
      name: "moves",
      value: from?.moves.join(" "),
      autocomplete: "off",
      autocapitalize: "none",
    }),
  );
  const clock = group("clock", t("new_game.clock"), [
    ["", nameOf("none")],
    ...clocks,
    ["own", t("new_game.other")],
  ]);
  /** @type {(name: string, label: string) => HTMLFieldSetElement} */
  const check = (name, label) => h("fieldset", {}, checkbox(label, name, Boolean(last[name])));
  const [rated, privateRoom] = [
    check("rated", t("new_game.rated")),
    check("private", t("new_game.private")),
  ];
  const position = h(
    "fieldset",
    {},
    h("details", { open: Boolean(from) }, h("summary", {}, t("new_game.from_position")), moves),
  );
  /** @type {Parameters<typeof requestForm>[1]} */
  const start = (chosen, signal) => {
    setStored(`last.${info.game}`, chosen);
    return openRoom({ ...app, signal }, info, chosen);
  };
  const form = requestForm(
    t("new_game.start"),
    start,
    group("with", t("new_game.with"), opponentChoices(info)),
    level,
    options,
    seat,
    clock,
    ownClockField,
    rated,
    privateRoom,
    position,
  );
  form.querySelector("button")?.setAttribute("autofocus", "");

  // A disabled field is left out of the values, and so takes the server's default.
  const showWhatApplies = () => {
    const chosen = formValues(form);
    for (const [index, { requires = {} }] of info.rules.entries()) {
      options[index].disabled = Object.entries(requires).some(
        ([other, needed]) => chosen[`rule.${other}`] !== `${needed}`,
      );
    }
    level.disabled = !["bots", "watch"].includes(chosen.with);
    level.hidden = info.levels.length < 2;
    seat.disabled = ["screen", "watch", "quick"].includes(chosen.with);
    seat.hidden = info.seats < 2;
    const isAsGiven = from && chosen.moves === from.moves.join(" ");
    if (info.board_game) labelSeats(seat, isAsGiven ? from.colours : usualColours(chosen));
    clock.disabled = privateRoom.disabled = chosen.with === "quick";
    const timing = formValues(form).clock;
    ownClockField.hidden = ownClock.disabled = timing !== "own";
    rated.hidden = chosen.with !== "people";
    rated.disabled = rated.hidden || !timing || !app.connection.welcome?.account;
    position.hidden = !info.board_game;
    position.disabled = clock.disabled || "rated" in formValues(form);
  };
  form.addEventListener("input", showWhatApplies);
  showWhatApplies();
  openDialog(nameOf(info.game), paragraph("muted", find(`about.${info.game}`)), form);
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
  return h("fieldset", {}, h("legend", {}, legend), div("segments", choices.map(radio)));
}

/**
 * @param {GameInfo} info
 * @returns {Choice[]}
 */
function opponentChoices({ seats, board_game }) {
  /** @type {Choice} */
  const watch = ["watch", t("new_game.watch")];
  if (seats === 1) return [["alone", t("new_game.alone")], watch];
  /** @type {Choice[]} */
  const shared = board_game ? [["screen", t("new_game.screen")]] : [];
  return [
    ["bots", t("new_game.bots")],
    ["people", t("new_game.people")],
    ["quick", t("quick.title")],
    ...shared,
    watch,
  ];
}

/**
 * @param {GameInfo} info
 * @returns {Choice[]}
 */
function seatChoices({ seats }) {
  /** @type {Choice[]} */
  const numbered = Array.from({ length: seats }, (_, seat) => [`${seat}`, `${seat + 1}`]);
  return [...numbered, ["any", t("new_game.random")]];
}

/** @param {Record<string, string>} chosen Under an opening rule, the colours are chosen in play. */
function usualColours(chosen) {
  return (chosen["rule.opening"] ?? "none") === "none" ? [t("board.black"), t("board.white")] : [];
}

/**
 * @param {HTMLElement} group A board game's seats.
 * @param {(string | undefined)[]} colours
 */
function labelSeats(group, colours) {
  for (const [seat, subject] of [t("new_game.first"), t("new_game.second")].entries()) {
    const notes = colours[seat];
    fill(
      group.querySelectorAll("span")[seat],
      notes ? t("list.noted", { subject, notes }) : subject,
    );
  }
}
