// The requests that go over HTTP: records, out and in.

import { ROOT } from "../site.js";
import { recall } from "../storage.js";
import { Refusal } from "./connection.js";

/**
 * @param {string} route Under `/api/`.
 * @param {Blob | string} [body] Makes it a POST.
 */
export async function api(route, body) {
  // A header is bytes, and a password need not be ASCII.
  const password = String.fromCharCode(...new TextEncoder().encode(recall("password", "").trim()));
  const response = await fetch(new URL(`api/${route}`, ROOT), {
    method: body === undefined ? "GET" : "POST",
    headers: password ? { Authorization: `Bearer ${password}` } : {},
    body,
  }).catch(() => Promise.reject(new Refusal()));
  if (response.ok) return response;
  // A proxy's refusal is a page, as when the file is too large for it.
  const ofProxy = { code: "unavailable", key: "", message: `HTTP ${response.status}` };
  throw new Refusal(await response.json().catch(() => ofProxy));
}

/**
 * @param {string} room
 * @param {string} format
 * @param {number} ply For a picture.
 */
export async function download(room, format, ply) {
  const response = await api(`games/${room}?format=${format}&ply=${ply}`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = format === "svg" ? `${room}-${ply}.svg` : `${room}.${format}`;
  link.click();
  URL.revokeObjectURL(link.href);
}
