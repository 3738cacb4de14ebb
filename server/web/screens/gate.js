// What stands in place of every screen while the server keeps this person out.

/** @import { Connection, Refusal } from "../net/connection.js" */

import { button, fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { explain } from "../notices.js";

/**
 * @param {Connection} connection
 * @param {Refusal} why
 * @param {AbortSignal} until
 */
export function gateScreen(connection, why, until) {
  const fault = h("p", { class: "fault", role: "alert" });
  connection.listen((news) => {
    if (news.type === "offline" && news.why) fill(fault, explain(news.why));
  }, until);
  if (why.sent?.code === "bad_password") {
    if (why.sent.key !== "hello.password_needed") fill(fault, explain(why));
    return passwordForm(connection, fault);
  }
  return h(
    "div",
    { class: "placeholder" },
    h("h1", {}, h("span", { role: "alert" }, explain(why))),
    button(t("gate.again"), () => connection.resume()),
    fault,
  );
}

/**
 * @param {Connection} connection
 * @param {HTMLElement} fault
 */
function passwordForm(connection, fault) {
  const field = h("input", {
    type: "password",
    required: true,
    autofocus: true,
    autocomplete: "current-password",
  });
  /** @param {SubmitEvent} submit */
  const onsubmit = (submit) => {
    submit.preventDefault();
    connection.resume(field.value);
  };
  return h(
    "form",
    { class: "panel stack gate", onsubmit },
    h("h1", {}, t("gate.title")),
    h("p", { class: "muted" }, t("gate.ask_host")),
    h("label", { class: "field" }, t("gate.password"), field),
    fault,
    h("button", { class: "primary" }, t("gate.enter")),
  );
}
