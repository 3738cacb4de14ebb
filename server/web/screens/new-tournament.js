// The form for a new tournament.

/** @import { TournamentFormat } from "protocol" */

import { openDialog } from "../dialogs.js";
import { div, fill, h } from "../dom.js";
import { MINUTE_MS } from "../format.js";
import { checkbox, field, formValues, numberField, radios, requestForm } from "../forms.js";
import { nameOf, t } from "../i18n.js";
import { navigate, tournamentPath } from "../routes.js";
import { autoFields, readAuto } from "../tournament/settings.js";
import {
  choiceGroups,
  named,
  readClock,
  readRules,
  ruleFields,
  timeFields,
} from "./game-fields.js";

const USUAL = { clock: "10+5", rounds: 5, joinMinutes: 2 };

/** @param {import("../main.js").App} app */
export function openNewTournament(app) {
  const games = app.games.filter(({ seats }) => seats > 1);
  let info = games.find(({ board_game }) => board_game) ?? games[0];
  const group = choiceGroups({ clock: USUAL.clock });
  const name = field(t("tournament.name"), "name", {
    required: false,
    maxlength: 80,
    autocomplete: "off",
  });
  const usualName = () => t("tournament.usual_name", { game: nameOf(info.game) });
  const options = div("stack");
  /** @type {ReturnType<typeof ruleFields> | undefined} */
  let rules;
  const format = group(
    "format",
    t("tournament.tab.pairings"),
    ["swiss", "round_robin"].map((format) => [format, t(`tournament.format.${format}`)]),
  );
  const rounds = numberField(t("tournament.rounds"), "rounds", USUAL.rounds);
  const cycles = numberField(t("tournament.cycles"), "cycles", 1);
  const [swiss, roundRobin] = [rounds, cycles].map((one) => h("fieldset", {}, one));
  const time = timeFields(app, { board_game: false }, {}, group);
  const rated = h("fieldset", {}, checkbox(t("new_game.rated"), "rated"));

  /** @param {Record<string, string>} values */
  const create = async (values) => {
    const code = await app.connection.request({
      type: "create_tournament",
      name: values.name.trim() || usualName(),
      game: info.game,
      rules: readRules(info, values),
      format: /** @type {TournamentFormat} */ (values.format ?? "swiss"),
      rounds: Number(values.rounds) || undefined,
      cycles: Number(values.cycles) || undefined,
      clock: readClock(values),
      rated: Boolean(values.rated),
      private: Boolean(values.private),
      auto: readAuto(values),
      join_within_ms: Math.round(Number(values.join) * MINUTE_MS),
    });
    navigate(tournamentPath(`${code}`));
  };
  const form = requestForm(
    t("tournament.create"),
    create,
    name,
    radios(
      "game",
      t("lobby.game"),
      games.map(({ game }) => named(game)),
      info.game,
    ),
    options,
    format,
    swiss,
    roundRobin,
    time.elements,
    numberField(t("tournament.join_minutes"), "join", USUAL.joinMinutes),
    rated,
    checkbox(t("new_game.private"), "private"),
    autoFields(),
  );

  const showWhatApplies = () => {
    const wanted = games.find(({ game }) => game === formValues(form).game) ?? info;
    if (wanted !== info || !rules) {
      info = wanted;
      rules = ruleFields(info, group);
      fill(options, rules.elements);
    }
    name.control?.setAttribute("placeholder", usualName());
    format.hidden = format.disabled = !info.board_game;
    const chosen = formValues(form);
    rules.showFor(chosen);
    swiss.hidden = swiss.disabled = chosen.format === "round_robin";
    roundRobin.hidden = roundRobin.disabled = !swiss.hidden;
    rated.disabled = !time.showFor("people");
  };
  form.addEventListener("input", showWhatApplies);
  showWhatApplies();
  openDialog(t("tournament.new"), form);
}
