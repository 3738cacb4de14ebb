// Replaces any screen while the server rejects the connection, as for a missing password or a ban.

/** @import { Connection, RequestError } from "../net/connection.js" */

import { signInForm } from "../account.js";
import { button, div, fill, h, paragraph } from "../dom.js";
import { createErrorLine, createForm, labelled, unencryptedWarning } from "../forms.js";
import { t } from "../i18n.js";
import { forgetAndReload } from "../net/identity.js";
import { errorText } from "../notifications.js";

/**
 * @param {import("../main.js").App} app
 * @param {RequestError} error
 */
export function accessScreen({ connection, switchPlayer, signal }, error) {
  const errorLine = createErrorLine();
  connection.listen((event) => {
    if (event.type === "offline" && event.error) fill(errorLine, errorText(event.error));
  }, signal);
  const asGuest = button(t("account.as_guest"), () => forgetAndReload(connection.name));
  if (error.needsSignIn) {
    const form = signInForm(switchPlayer, connection.name);
    const hasEnded = error.response?.code === "bad_token";
    const why = hasEnded ? t("account.ended", { name: connection.name }) : errorText(error);
    return div("panel stack access", h("h1", {}, why), form, asGuest);
  }
  if (error.needsServerPassword) {
    if (error.response?.key !== "hello.password_needed") fill(errorLine, errorText(error));
    return passwordForm(connection, errorLine);
  }
  return div(
    "placeholder",
    h("h1", {}, h("span", { role: "alert" }, errorText(error))),
    error.response?.code === "name_taken"
      ? asGuest
      : button(t("access.reconnect"), () => connection.resume()),
    errorLine,
  );
}

/**
 * @param {Connection} connection
 * @param {HTMLElement} errorLine
 */
function passwordForm(connection, errorLine) {
  const input = h("input", {
    type: "password",
    required: true,
    autofocus: true,
    autocomplete: "current-password",
  });
  return createForm(
    "panel stack access",
    () => connection.resume(input.value),
    h("h1", {}, t("access.title")),
    paragraph("muted", t("access.ask_host")),
    labelled(t("account.password_label"), input),
    unencryptedWarning(),
    errorLine,
    h("button", { class: "primary" }, t("access.enter")),
  );
}
