// Forms and their fields.

/** @import { Attributes, Child } from "./dom.js" */

import { fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { explain } from "./notices.js";
import { IS_LOCAL, ROOT } from "./site.js";

/**
 * A form that calls `act` when it is submitted, and never loads a page.
 * @param {string} style Its classes.
 * @param {() => unknown} act
 * @param {...(Child | Child[])} content
 */
export function createForm(style, act, ...content) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    act();
  };
  return h("form", { class: style, onsubmit }, ...content);
}

/**
 * A form that makes a request of the server, and shows the error if that fails.
 * @param {string} label The submit button's.
 * @param {(answers: Record<string, string>) => Promise<unknown>} act
 * @param {...(Child | Child[])} content
 */
export function askingForm(label, act, ...content) {
  const [fault, submit] = [createErrorLine(), h("button", { class: "primary" }, label)];
  const send = async () => {
    submit.disabled = true;
    fill(fault);
    await act(answersIn(form)).catch((error) => fill(fault, explain(error)));
    submit.disabled = false;
  };
  const form = createForm("stack", send, ...content, fault, submit);
  return form;
}

export const createErrorLine = () => h("p", { class: "fault", role: "alert" });

/** @param {HTMLFormElement} form */
export function answersIn(form) {
  return Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, `${value}`]));
}

/** @type {(label: string, control: Element) => HTMLLabelElement} */
export const labelled = (label, control) => h("label", { class: "field" }, label, control);

/** @type {(label: string, name: string, attributes: Attributes) => HTMLLabelElement} */
export const field = (label, name, attributes) =>
  labelled(label, h("input", { name, required: true, ...attributes }));

/** @type {(label: string, name: string, checked?: boolean) => HTMLLabelElement} */
export const checkbox = (label, name, checked) =>
  h("label", { class: "check" }, h("input", { type: "checkbox", name, checked }), label);

/** Goes beside every password field. Shows nothing if the connection is safe. */
export function unencryptedWarning() {
  return (
    ROOT.protocol === "http:" && !IS_LOCAL && h("p", { class: "warning" }, t("account.unencrypted"))
  );
}
