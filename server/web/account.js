// The dialogs about who you are: a guest's name, and everything about an account.

/** @import { Rename } from "./main.js" */
/** @import { Connection } from "./net/connection.js" */

import { button, h } from "./dom.js";
import { answersIn, askingForm, checkbox, field, unencryptedWarning } from "./forms.js";
import { t } from "./i18n.js";
import { startOverWithout } from "./net/identity.js";
import { closeDialogs, complain, notify, openDialog } from "./notices.js";
import { go, profilePath } from "./site.js";

const CURRENT = { type: "password", autocomplete: "current-password" };
const NEW = { type: "password", autocomplete: "new-password", minlength: 8 };

/**
 * @param {Connection} connection
 * @param {Rename} rename
 */
export function openIdentity(connection, rename) {
  const { name = "", account } = connection.welcome ?? {};
  /** @param {boolean} everywhere */
  const signOut = (everywhere) =>
    connection.ask({ type: "sign_out", everywhere }).then(() => startOverWithout(name), complain);
  if (account) {
    const choices = h(
      "div",
      { class: "stack" },
      h("a", { href: profilePath(name), class: "button primary" }, t("profile.own")),
      button(t("account.change_password"), () => openPasswordChange(connection, name)),
      button(t("account.sign_out"), () => signOut(false)),
      button(t("account.sign_out_everywhere"), () => signOut(true)),
      button(t("account.delete"), () => openDeletion(connection, name)),
    );
    return openAlone(name, choices);
  }
  const form = askingForm(
    t("identity.save"),
    (answers) => rename(answers.name.trim()).then(closeDialogs),
    field(t("identity.name"), "name", { value: name, autocomplete: "nickname" }),
    h("p", { class: "muted" }, t("identity.seats_stay")),
  );
  const further = h(
    "div",
    { class: "row" },
    button(t("account.register"), () =>
      rename(answersIn(form).name.trim()).then(openRegistration, complain),
    ),
    button(t("account.sign_in"), () => openAlone(t("account.sign_in"), signInForm(rename))),
  );
  openAlone(
    t("identity.change"),
    form,
    h("hr"),
    h("p", { class: "muted" }, t("account.about")),
    further,
  );
  form.querySelector("input")?.select();
}

/**
 * @param {Rename} rename
 * @param {string} [name]
 */
export function signInForm(rename, name) {
  return askingForm(
    t("account.sign_in"),
    (answers) => rename(answers.name.trim(), answers.password),
    field(t("identity.name"), "name", {
      value: name,
      autocomplete: "username",
      autocapitalize: "none",
    }),
    field(t("account.password_label"), "password", CURRENT),
    unencryptedWarning(),
  );
}

/** @param {Connection} connection */
function openRegistration(connection) {
  const { name = "" } = connection;
  /** @param {Record<string, string>} answers */
  const register = async ({ password, bot }) => {
    await connection.ask({ type: "register", password, bot: Boolean(bot) });
    if (connection.welcome) connection.welcome.account = true;
    closeDialogs();
    notify(t("account.registered", { name }));
  };
  const form = askingForm(
    t("account.register"),
    register,
    h("p", { class: "muted" }, t("account.no_email")),
    owner(name),
    field(t("account.new_password_label"), "password", NEW),
    checkbox(t("account.is_bot"), "bot"),
    unencryptedWarning(),
  );
  openAlone(name, form);
}

/**
 * @param {Connection} connection
 * @param {string} name
 */
function openPasswordChange(connection, name) {
  /** @param {Record<string, string>} answers */
  const change = async ({ password, new_password }) => {
    await connection.ask({ type: "change_password", password, new_password });
    closeDialogs();
    notify(t("account.changed"));
  };
  const form = askingForm(
    t("account.change_password"),
    change,
    owner(name),
    field(t("account.old_password_label"), "password", CURRENT),
    field(t("account.new_password_label"), "new_password", NEW),
    unencryptedWarning(),
  );
  openAlone(name, form);
}

/**
 * @param {Connection} connection
 * @param {string} name
 */
function openDeletion(connection, name) {
  /** @param {Record<string, string>} answers */
  const erase = async ({ password }) => {
    await connection.ask({ type: "delete_account", password });
    go("./");
    startOverWithout(name);
  };
  const form = askingForm(
    t("account.delete"),
    erase,
    h("p", {}, t("account.delete_warning")),
    field(t("account.password_label"), "password", CURRENT),
    unencryptedWarning(),
  );
  openAlone(name, form);
}

/**
 * Tells a password manager whose password this is.
 * @param {string} name
 */
function owner(name) {
  return h("input", { value: name, autocomplete: "username", hidden: true });
}

/** @type {typeof openDialog} */
function openAlone(title, ...content) {
  closeDialogs();
  return openDialog(title, ...content);
}
