// Names and accounts, through the dialogs.

import { openPage, sees } from "./browser.js";

export const PASSWORD = "correct horse";

/** Fills the fields with these labels in the dialog, or else on the page, and presses Enter. */
export async function submit(page, fields) {
  const form = page.locator("dialog, .access").last();
  for (const [label, text] of Object.entries(fields)) {
    await form.getByLabel(label, { exact: true }).fill(text);
  }
  await page.keyboard.press("Enter");
}

export function isCalled(page, name) {
  return page.locator(".player-name", { hasText: name }).waitFor();
}

export async function useIdentityMenu(page, label) {
  await page.locator(".player-name").click();
  await page.locator("dialog").getByRole("button", { name: label, exact: true }).click();
}

export async function register(page, name) {
  await useIdentityMenu(page, "Set a password");
  await submit(page, { "Your name": name, "New password": PASSWORD });
  await sees(page, `The name ${name} is yours now.`);
}

export async function openAccount(t, url, name, options) {
  const page = await openPage(t, url, options);
  await register(page, name);
  return page;
}

export async function signIn(page, name, password = PASSWORD) {
  await useIdentityMenu(page, "Sign in");
  await submit(page, { "Your name": name, Password: password });
}
