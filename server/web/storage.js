// What the page remembers. Where storage is blocked, the tab's history keeps it across a reload.

import { ROOT } from "./site.js";

const PREFIX = `parlor${ROOT.pathname}`;

/**
 * @template Value
 * @param {string} key
 * @param {Value} fallback
 * @returns {Value}
 */
export function recall(key, fallback) {
  if (history.state?.[key] !== undefined) return history.state[key];
  try {
    const stored = JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
    return stored !== null && stored.constructor === fallback?.constructor ? stored : fallback;
  } catch {
    return fallback;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    history.replaceState({ ...history.state, [key]: value }, "");
  }
}
