// The new-game form's fields for where a game starts: a pasted position, and moves.

import { div, fill, h } from "../dom.js";
import { createErrorLine, labelled } from "../forms.js";
import { t } from "../i18n.js";
import { RequestError } from "../net/connection.js";
import { errorText } from "../notifications.js";

const VERBATIM = { autocomplete: "off", autocapitalize: "none", spellcheck: "false" };

/**
 * @param {import("protocol").GameInfo} info
 * @param {import("./new-game.js").Start} [from]
 */
export function positionFields(info, from) {
  const refusal = createErrorLine();
  const attributes = { name: "setup", rows: 4, placeholder: t("new_game.setup_form"), ...VERBATIM };
  const setup = h("textarea", attributes, from?.setup);
  const movesLabel = h("span");
  const moves = h("input", { name: "moves", value: from?.moves.join(" "), ...VERBATIM });
  const fields = div(
    "stack",
    info.setup && [labelled(t("new_game.setup"), setup), refusal],
    labelled(movesLabel, moves),
  );
  const summary = h("summary", {}, t("new_game.from_position"));
  const details = h("details", { open: Boolean(from) }, summary, fields);

  const hasSetup = () => Boolean(setup.value.trim());
  const onEdit = () => {
    fill(refusal);
    setup.removeAttribute("aria-invalid");
    const alone = info.setup ? t("new_game.moves_instead") : t("new_game.moves");
    fill(movesLabel, hasSetup() ? t("new_game.moves_after") : alone);
  };
  setup.addEventListener("input", onEdit);
  onEdit();

  return {
    element: h("fieldset", { hidden: !info.board_game }, details),
    get hasSetup() {
      return hasSetup();
    },

    /** @param {unknown} error Thrown on, unless it is about the pasted position. */
    showRefusal(error) {
      if (!(error instanceof RequestError && error.response?.key?.startsWith("setup.")))
        throw error;
      details.open = true;
      fill(refusal, errorText(error));
      setup.setAttribute("aria-invalid", "true");
      setup.focus();
      refusal.scrollIntoView({ block: "nearest" });
    },
  };
}
