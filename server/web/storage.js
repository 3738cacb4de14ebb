// Saved values, in localStorage or, where that is blocked, in the tab's history entry.

import { ROOT } from "./routes.js";

const PREFIX = `parlor${ROOT.pathname}`;

/**
 * @template Value
 * @param {string} key
 * @param {Value} fallback
 * @returns {Value}
 */
export function getStored(key, fallback) {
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
export function setStored(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    history.replaceState({ ...history.state, [key]: value }, "");
  }
}
