// What stands in place of every screen while the server keeps this person out.

/** @import { Connection, Refusal } from "../net/connection.js" */

import { signInForm } from "../account.js";
import { button, fill, h } from "../dom.js";
import { createErrorLine, createForm, labelled, unencryptedWarning } from "../forms.js";
import { t } from "../i18n.js";
import { startOverWithout } from "../net/identity.js";
import { explain } from "../notices.js";

/**
 * @param {import("../main.js").App} app
 * @param {Refusal} why
 */
export function gateScreen({ connection, rename, until }, why) {
  const fault = createErrorLine();
  connection.listen((news) => {
    if (news.type === "offline" && news.why) fill(fault, explain(news.why));
  }, until);
  const asGuest = button(t("account.as_guest"), () => startOverWithout(connection.name));
  if (why.wantsSignIn) {
    const form = signInForm(rename, connection.name);
    return h("div", { class: "panel stack gate" }, h("h1", {}, explain(why)), form, asGuest);
  }
  if (why.wantsServerPassword) {
    if (why.sent?.key !== "hello.password_needed") fill(fault, explain(why));
    return passwordForm(connection, fault);
  }
  return h(
    "div",
    { class: "placeholder" },
    h("h1", {}, h("span", { role: "alert" }, explain(why))),
    why.sent?.code === "name_taken"
      ? asGuest
      : button(t("access.reconnect"), () => connection.resume()),
    fault,
  );
}

/**
 * @param {Connection} connection
 * @param {HTMLElement} fault
 */
function passwordForm(connection, fault) {
  const input = h("input", {
    type: "password",
    required: true,
    autofocus: true,
    autocomplete: "current-password",
  });
  return createForm(
    "panel stack gate",
    () => connection.resume(input.value),
    h("h1", {}, t("access.title")),
    h("p", { class: "muted" }, t("access.ask_host")),
    labelled(t("account.password_label"), input),
    unencryptedWarning(),
    fault,
    h("button", { class: "primary" }, t("access.enter")),
  );
}
