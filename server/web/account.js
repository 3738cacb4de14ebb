// The dialogs for a guest's name, and for registering, signing in and managing an account.

/** @import { SwitchPlayer } from "./main.js" */
/** @import { Connection } from "./net/connection.js" */

import { closeDialogs, openDialog } from "./dialogs.js";
import { button, div, h, paragraph } from "./dom.js";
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
    const choices = div(
      "stack",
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
    paragraph("muted", t("identity.seats_stay")),
  );
  const accountButtons = div(
    "row",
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
    paragraph("muted", t("account.about")),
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
  openPasswordForm(
    name,
    t("account.register"),
    register,
    paragraph("muted", t("account.no_email")),
    field(t("account.new_password_label"), "password", NEW),
    checkbox(t("account.is_bot"), "bot"),
  );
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
  openPasswordForm(
    name,
    t("account.change_password"),
    change,
    field(t("account.old_password_label"), "password", CURRENT),
    field(t("account.new_password_label"), "new_password", NEW),
  );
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
  openPasswordForm(
    name,
    t("account.delete"),
    remove,
    h("p", {}, t("account.delete_warning")),
    field(t("account.password_label"), "password", CURRENT),
  );
}

/** @type {(name: string, ...form: Parameters<typeof requestForm>) => void} */
function openPasswordForm(name, label, act, ...fields) {
  // This tells a password manager whose password it is.
  const username = h("input", { value: name, autocomplete: "username", hidden: true });
  replaceDialog(name, requestForm(label, act, username, ...fields, unencryptedWarning()));
}

/** @type {typeof openDialog} */
function replaceDialog(title, ...content) {
  closeDialogs();
  return openDialog(title, ...content);
}
