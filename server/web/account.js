// The dialogs for a guest's name, and for registering, signing in and managing an account.

/** @import { SwitchPlayer } from "./main.js" */
/** @import { Connection } from "./net/connection.js" */

import { closeDialogs, openDialog } from "./dialogs.js";
import { button, h } from "./dom.js";
import { checkbox, field, formValues, requestForm, unencryptedWarning } from "./forms.js";
import { t } from "./i18n.js";
import { forgetAndReload } from "./net/identity.js";
import { showError, showToast } from "./notifications.js";
import { navigate, profilePath } from "./routes.js";

const CURRENT = { type: "password", autocomplete: "current-password" };
const NEW = { type: "password", autocomplete: "new-password", minlength: 8 };

/**
 * @param {Connection} connection
 * @param {SwitchPlayer} switchPlayer
 */
export function openIdentityDialog(connection, switchPlayer) {
  const { name = "", account } = connection.welcome ?? {};
  /** @param {boolean} everywhere */
  const signOut = (everywhere) =>
    connection
      .request({ type: "sign_out", everywhere })
      .then(() => forgetAndReload(name), showError);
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
    return replaceDialog(name, choices);
  }
  const form = requestForm(
    t("identity.save"),
    (values) => switchPlayer(values.name.trim()).then(closeDialogs),
    field(t("identity.name"), "name", { value: name, autocomplete: "nickname" }),
    h("p", { class: "muted" }, t("identity.seats_stay")),
  );
  const accountButtons = h(
    "div",
    { class: "row" },
    button(t("account.register"), () =>
      switchPlayer(formValues(form).name.trim()).then(openRegistration, showError),
    ),
    button(t("account.sign_in"), () =>
      replaceDialog(t("account.sign_in"), signInForm(switchPlayer)),
    ),
  );
  replaceDialog(
    t("identity.change"),
    form,
    h("hr"),
    h("p", { class: "muted" }, t("account.about")),
    accountButtons,
  );
  form.querySelector("input")?.select();
}

/**
 * @param {SwitchPlayer} switchPlayer
 * @param {string} [name]
 */
export function signInForm(switchPlayer, name) {
  return requestForm(
    t("account.sign_in"),
    (values) => switchPlayer(values.name.trim(), values.password),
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
  /** @param {Record<string, string>} values */
  const register = async ({ password, bot }) => {
    await connection.request({ type: "register", password, bot: Boolean(bot) });
    if (connection.welcome) connection.welcome.account = true;
    closeDialogs();
    showToast(t("account.registered", { name }));
  };
  const form = requestForm(
    t("account.register"),
    register,
    h("p", { class: "muted" }, t("account.no_email")),
    usernameHint(name),
    field(t("account.new_password_label"), "password", NEW),
    checkbox(t("account.is_bot"), "bot"),
    unencryptedWarning(),
  );
  replaceDialog(name, form);
}

/**
 * @param {Connection} connection
 * @param {string} name
 */
function openPasswordChange(connection, name) {
  /** @param {Record<string, string>} values */
  const change = async ({ password, new_password }) => {
    await connection.request({ type: "change_password", password, new_password });
    closeDialogs();
    showToast(t("account.changed"));
  };
  const form = requestForm(
    t("account.change_password"),
    change,
    usernameHint(name),
    field(t("account.old_password_label"), "password", CURRENT),
    field(t("account.new_password_label"), "new_password", NEW),
    unencryptedWarning(),
  );
  replaceDialog(name, form);
}

/**
 * @param {Connection} connection
 * @param {string} name
 */
function openDeletion(connection, name) {
  /** @param {Record<string, string>} values */
  const remove = async ({ password }) => {
    await connection.request({ type: "delete_account", password });
    navigate("./");
    forgetAndReload(name);
  };
  const form = requestForm(
    t("account.delete"),
    remove,
    h("p", {}, t("account.delete_warning")),
    field(t("account.password_label"), "password", CURRENT),
    unencryptedWarning(),
  );
  replaceDialog(name, form);
}

/**
 * Tells a password manager whose password this is.
 * @param {string} name
 */
function usernameHint(name) {
  return h("input", { value: name, autocomplete: "username", hidden: true });
}

/** @type {typeof openDialog} */
function replaceDialog(title, ...content) {
  closeDialogs();
  return openDialog(title, ...content);
}
