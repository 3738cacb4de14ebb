// A room before its game: the seats, the invitation, and the offer to sit or watch.

/** @import { Level, State } from "protocol" */
/** @import { App } from "../main.js" */
/** @import { RoomSession } from "../net/room-session.js" */

import { rename } from "../account.js";
import { button, div, fill, h, paragraph, refresh } from "../dom.js";
import { FOCUS_HOME } from "../focus.js";
import { nameAt, seatNote } from "../format.js";
import { createForm, labelled } from "../forms.js";
import { thumbnail } from "../games/thumbnails.js";
import { nameOf, t } from "../i18n.js";
import { shownName } from "../names.js";
import { showError, showToast } from "../notifications.js";
import { inviteLink } from "../routes.js";
import { roomHeading } from "./heading.js";

/**
 * @param {App} app
 * @param {RoomSession} session
 * @param {HTMLElement} chat
 */
export function createWaitingRoom({ connection, games, signal }, session, chat) {
  const [heading, seats] = [div("title-row"), h("ol", { class: "seats", ...FOCUS_HOME })];
  const next = div("stack");
  const name = h("input", { autocomplete: "nickname" });
  const nameField = labelled(t("identity.name"), name);
  const showName = () => {
    name.value = shownName(connection.name ?? "");
    nameField.hidden = Boolean(connection.welcome?.account);
  };
  connection.listen(({ type }) => type === "identity" && showName(), signal);
  showName();
  /** @param {number} [seat] */
  const sit = (seat) =>
    rename(connection, name.value.trim() || shownName(connection.name ?? "")).then(
      () => session.sit(seat),
      showError,
    );
  /** @type {HTMLFormElement} */
  const sitForm = createForm(
    "stack",
    sit,
    nameField,
    div(
      "row",
      h("button", { class: "primary" }, t("waiting.sit")),
      button(t("waiting.just_watch"), () => (sitForm.hidden = isWatching = true)),
    ),
  );
  /** Whether the visitor has chosen to watch. */
  let isWatching = false;
  /** @type {HTMLInputElement} */
  const link = h("input", { readonly: true, onfocus: () => link.select() });
  const command = h("code");
  const invitation = div(
    "stack",
    div(
      "input-group",
      labelled(t("waiting.invite"), link),
      button(t("waiting.copy"), () => copy(link)),
    ),
    paragraph("muted", t("waiting.terminal"), " ", command),
  );
  const element = div(
    "page waiting",
    div("panel stack", heading, sitForm, seats, next, invitation),
    chat,
  );

  /** @param {State} state */
  function show(state) {
    const { room, you, owner } = state;
    const hasFreeSeat = state.seats.includes(null);
    refresh(heading, thumbnail(state.game), roomHeading(state));
    refresh(
      seats,
      state.seats.map((seat, index) => {
        const note = index === you ? t("seat.you") : seat && seatNote(seat);
        const label = {
          "data-key": `seat ${index}`,
          "aria-label": t("waiting.sit_at", { seat: index + 1 }),
        };
        const take = !seat && you == null && button(t("lobby.sit"), () => sit(index), label);
        return h(
          "li",
          { class: seat ? "" : "muted" },
          h("bdi", {}, nameAt(state, index)),
          h("span", { class: "muted" }, note),
          take,
        );
      }),
    );
    sitForm.hidden = you != null || !hasFreeSeat || isWatching;

    const levels = games.find(({ game }) => game === state.game)?.levels ?? [];
    const bots = (/** @type {Level} */ level) =>
      button(levels.length > 1 ? nameOf(level) : t("waiting.bots"), () =>
        session.request({ type: "start", room, level }),
      );
    const mayStart = you != null && you === owner && hasFreeSeat && !state.rated;
    refresh(
      next,
      h("p", { role: "status" }, mayStart ? t("waiting.or_bots") : t("waiting.for_others")),
      mayStart && div("row", levels.map(bots)),
    );
    if (connection.welcome) link.value = inviteLink(room, connection.welcome);
    fill(command, `parlor join ${link.value}`);
  }
  return { element, show };
}

/** @param {HTMLInputElement} input */
async function copy(input) {
  input.select();
  // The clipboard API is missing on plain HTTP, where only the old command works.
  const byCommand = () => document.execCommand("copy");
  const copied = navigator.clipboard
    ? await navigator.clipboard.writeText(input.value).then(() => true, byCommand)
    : byCommand();
  showToast(copied ? t("waiting.copied") : t("waiting.copy_yourself"));
}
