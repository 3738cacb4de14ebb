// The dialogs for a guest's name, and for registering, signing in and managing an account.

/** @import { SwitchPlayer } from "./main.js" */
/** @import { Connection } from "./net/connection.js" */

import { closeDialogs, openDialog } from "./dialogs.js";
import { button, div, h, paragraph } from "./dom.js";
import { checkbox, field, formValues, labelled, requestForm, unencryptedWarning } from "./forms.js";
import { shownName, t } from "./i18n.js";
import { forgetAndReload, savedIdentity } from "./net/identity.js";
import { showError, showToast } from "./notifications.js";
import { navigate, profilePath } from "./routes.js";
import { getStored, setStored } from "./storage.js";

const CURRENT = { type: "password", autocomplete: "current-password" };
const NEW = { type: "password", autocomplete: "new-password", minlength: 8 };

/**
 * @param {Connection} connection
 * @param {SwitchPlayer} switchPlayer
 */
export function openIdentityDialog(connection, switchPlayer) {
  const { name = "", account, moderator } = connection.welcome ?? {};
  /** @param {boolean} everywhere */
  const signOut = (everywhere) =>
    connection
      .request({ type: "sign_out", everywhere })
      .then(() => forgetAndReload(name), showError);
  if (account) {
    const choices = div(
      "stack",
      h("a", { href: profilePath(name), class: "button primary" }, t("profile.own")),
      moderator && h("a", { href: "#host", class: "button" }, t("host.title")),
      button(t("account.change_password"), () => openPasswordChange(connection, name)),
      button(t("account.sign_out"), () => signOut(false)),
      button(t("account.sign_out_everywhere"), () => signOut(true)),
      button(t("account.delete"), () => openDeletion(connection, name)),
    );
    return replaceDialog(shownName(name), choices);
  }
  /** @type {Parameters<typeof requestForm>[1]} */
  const save = (values, signal) => {
    // Release 0.1 made a new guest for each name, whose games are still there to return to.
    const earlier = savedIdentity(values.name.trim());
    return earlier && earlier.player !== connection.welcome?.player
      ? switchPlayer(earlier.name, undefined, signal)
      : rename(connection, values.name).then(closeDialogs);
  };
  const form = requestForm(
    t("identity.save"),
    save,
    field(t("identity.name"), "name", { value: shownName(name), autocomplete: "nickname" }),
  );
  replaceDialog(
    t("identity.change"),
    form,
    h("hr"),
    paragraph("muted", t("account.about")),
    accountButtons(connection, switchPlayer, () => formValues(form).name),
  );
  form.querySelector("input")?.select();
}

/**
 * A guest's two ways to an account.
 * @param {Connection} connection
 * @param {SwitchPlayer} switchPlayer
 * @param {() => string} [typedName]
 */
export function accountButtons(connection, switchPlayer, typedName) {
  return div(
    "row",
    button(t("account.register"), () => openRegistration(connection, typedName?.())),
    button(t("account.sign_in"), () =>
      replaceDialog(t("account.sign_in"), signInForm(switchPlayer)),
    ),
  );
}

/**
 * Gives a guest the name that they have typed, unless it is what they are shown as already.
 * @param {Connection} connection
 * @param {string} typed
 */
async function rename(connection, typed) {
  const name = typed.trim();
  if (name !== shownName(connection.name ?? "")) await connection.request({ type: "rename", name });
}

/**
 * Lets a guest choose a name on the way in.
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export function createNameField(connection, signal) {
  const input = h("input", { autocomplete: "nickname" });
  const element = labelled(t("identity.name"), input);
  const show = () => {
    input.value = shownName(connection.name ?? "");
    element.hidden = Boolean(connection.welcome?.account);
  };
  connection.listen(({ type }) => type === "identity" && show(), signal);
  show();
  const save = () => rename(connection, input.value.trim() || shownName(connection.name ?? ""));
  return { element, save };
}

/**
 * Notes that the player has a game to lose, if the browser forgets them.
 * @param {Connection} connection
 */
export function notePlayed({ welcome }) {
  if (welcome) setStored("has_played", welcome.player);
}

/**
 * For a guest who has played: Safari drops a site's storage after seven days without a visit.
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export function passwordSuggestion(connection, signal) {
  const player = connection.welcome?.player;
  const decline = () => {
    setStored("declined_password", player);
    show();
  };
  const element = div(
    "heading panel",
    h("p", {}, t("account.suggest")),
    div(
      "row",
      button(t("account.register"), () => openRegistration(connection)),
      button(t("account.not_now"), decline, { class: "quiet" }),
    ),
  );
  const show = () => {
    const isDue = getStored("has_played", "") === player && !connection.welcome?.account;
    element.hidden = !isDue || getStored("declined_password", "") === player;
  };
  connection.listen(({ type }) => type === "identity" && show(), signal);
  show();
  return element;
}

/**
 * @param {SwitchPlayer} switchPlayer
 * @param {string} [name]
 */
export function signInForm(switchPlayer, name) {
  return requestForm(
    t("account.sign_in"),
    (values, signal) => switchPlayer(values.name.trim(), values.password, signal),
    field(t("identity.name"), "name", {
      value: name,
      autocomplete: "username",
      autocapitalize: "none",
    }),
    field(t("account.password_label"), "password", CURRENT),
    unencryptedWarning(),
  );
}

/**
 * @param {Connection} connection
 * @param {string} [wanted] The account's name, which cannot be changed afterwards.
 */
function openRegistration(connection, wanted = shownName(connection.name ?? "")) {
  /** @param {Record<string, string>} values */
  const register = async (values) => {
    await rename(connection, values.name);
    const [name, bot] = [connection.name ?? "", Boolean(values.bot)];
    await connection.request({ type: "register", password: values.password, bot });
    connection.setIdentity({ name, account: true });
    closeDialogs();
    showToast(t("account.registered", { name: shownName(name) }));
  };
  const form = requestForm(
    t("account.register"),
    register,
    field(t("identity.name"), "name", { value: wanted, autocomplete: "username" }),
    paragraph("muted", t("account.no_email")),
    field(t("account.new_password_label"), "password", { ...NEW, autofocus: true }),
    checkbox(t("account.is_bot"), "bot"),
    unencryptedWarning(),
  );
  replaceDialog(t("account.register"), form);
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
