// Short forms that ask the server for something, and say why if it refuses.

/** @import { Child } from "./dom.js" */

import { fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { explain } from "./notices.js";
import { IS_LOCAL, ROOT } from "./site.js";

/**
 * @param {string} label The button's.
 * @param {(answers: Record<string, string>) => Promise<unknown>} act
 * @param {...Child} content
 */
export function askingForm(label, act, ...content) {
  const fault = h("p", { class: "fault", role: "alert" });
  const submit = h("button", { class: "primary" }, label);
  const form = h("form", { class: "stack" }, ...content, fault, submit);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    await act(answersIn(form)).catch((error) => fill(fault, explain(error)));
    submit.disabled = false;
  });
  return form;
}

/** @param {HTMLFormElement} form */
export function answersIn(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, `${value}`]));
}

/**
 * @param {string} label
 * @param {string} name
 * @param {import("./dom.js").Attributes} attributes
 */
export function field(label, name, attributes) {
  return h("label", { class: "field" }, label, h("input", { name, required: true, ...attributes }));
}

/** To stand beside every field for a password. */
export function unencryptedWarning() {
  return (
    ROOT.protocol === "http:" && !IS_LOCAL && h("p", { class: "warning" }, t("account.unencrypted"))
  );
}
