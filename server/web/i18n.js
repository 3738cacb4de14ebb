// The page's language. Names, rules and the server's sentences are shared with the terminal client.

import { ROOT } from "./site.js";
import { recall } from "./storage.js";

const wanted = [recall("language", ""), ...navigator.languages].map((tag) => tag.split("-")[0]);

export const language = wanted.find((tag) => tag === "en" || tag === "ja") ?? "en";

/** @type {Map<string, string>} */
const catalogue = new Map();

export async function loadLanguage() {
  const files = [`app/phrases/${language}.json`, `app/locales/${language}.json`];
  const fetched = files.map(async (file) => (await fetch(new URL(file, ROOT))).json());
  for (const part of await Promise.all(fetched)) {
    for (const [key, wording] of Object.entries(part)) catalogue.set(key, wording);
  }
  document.documentElement.lang = language;
}

/**
 * For a key made from the server's words, which the catalogue may lack.
 * @param {string} key
 * @param {Record<string, unknown>} [args]
 */
export function find(key, args = {}) {
  return catalogue.get(key)?.replace(/\{(\w+)\}/g, (_, name) => `${args[name] ?? ""}`);
}

/**
 * @param {string} key
 * @param {Record<string, unknown>} [args]
 */
export function t(key, args) {
  return find(key, args) ?? key;
}

/**
 * What to call a game, an option, a choice or a level.
 * @param {unknown} word
 */
export function nameOf(word) {
  return find(`name.${word}`) ?? `${word}`;
}

/** @param {{message: string, key?: string, args?: Record<string, string>, code?: string}} text */
export function said({ message, key, args, code }) {
  return find(`said.${key}`, args) ?? find(`code.${code}`) ?? message;
}
