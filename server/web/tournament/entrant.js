// What a director can do about one entrant.

/** @import { Standing } from "protocol" */
/** @import { Direct, Event } from "./event.js" */

import { openDialog } from "../dialogs.js";
import { checkbox, field, numberField } from "../forms.js";
import { shownName, t } from "../i18n.js";
import { orderForm } from "./order-form.js";

/** @type {(event: Event, entrant: Standing, direct: Direct) => void} */
export function openEntrant(event, entrant, direct) {
  const { name, withdrawn, federation_id, country, rounds_off = [] } = entrant;
  const [next, isOver] = [event.round + 1, event.status === "finished"];
  const mayRest = event.format === "swiss" && !isOver && !withdrawn && next <= event.round_count;
  const toCome = rounds_off.filter((round) => mayRest && round >= next);
  openDialog(
    shownName(name),
    orderForm(
      direct,
      t("direct.rename"),
      ({ to }) => ({ action: "rename", name, to }),
      field(t("tournament.name"), "to", { value: name, autocomplete: "off" }),
    ),
    event.formats.includes("elo") &&
      !entrant.bot &&
      orderForm(
        direct,
        t("direct.save"),
        (values) => ({
          action: "federation",
          name,
          federation_id: values.id ? Number(values.id) : undefined,
          country: values.country.normalize("NFKC").trim().toUpperCase() || undefined,
        }),
        numberField(t("direct.federation_id"), "id", federation_id, { required: false }),
        field(t("direct.country"), "country", {
          value: country,
          placeholder: "JPN",
          required: false,
        }),
      ),
    mayRest &&
      orderForm(
        direct,
        t("direct.round_off"),
        ({ round, half }) => ({ action: "round_off", name, round: Number(round), half: !!half }),
        numberField(t("direct.which_round"), "round", next, { min: next, max: event.round_count }),
        checkbox(t("direct.half"), "half"),
      ),
    toCome.map((round) =>
      orderForm(direct, t("direct.cancel_round_off", { round }), () => ({
        action: "round_off",
        name,
        round,
        cancel: true,
      })),
    ),
    !isOver &&
      orderForm(direct, withdrawn ? t("direct.readmit") : t("direct.remove"), () => ({
        action: withdrawn ? "readmit" : "remove",
        name,
      })),
  );
}
