// Passing a link on: by copying it, or as a QR code.

import { openDialog } from "./dialogs.js";
import { button, div, h, paragraph } from "./dom.js";
import { labelled } from "./forms.js";
import { t } from "./i18n.js";
import { showToast } from "./notifications.js";
import { qrCode } from "./qr.js";
import { ROOT, isLocal } from "./routes.js";

/** @param {string} [value] */
export function createLinkField(value) {
  /** @type {HTMLInputElement} */
  const input = h("input", { value, readonly: true, onfocus: () => input.select() });
  const element = div(
    "input-group",
    labelled(t("waiting.invite"), input),
    button(t("waiting.copy"), () => copy(input)),
  );
  return { element, input };
}

/** @param {string} link */
export const linkPicture = (link) => qrCode(link, t("tournament.qr"));

/** @type {(title: string, link: string, ...more: import("./dom.js").Child[]) => unknown} */
export const openSharing = (title, link, ...more) =>
  openDialog(
    title,
    linkPicture(link),
    createLinkField(link).element,
    isLocal(new URL(link, ROOT)) && paragraph("warning", t("tournament.link_is_local")),
    more,
  );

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
