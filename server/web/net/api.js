// The HTTP API, for files and QR codes.

import { ROOT } from "../routes.js";
import { getStored } from "../storage.js";
import { RequestError } from "./connection.js";

/**
 * @param {string} route Under `/api/`.
 * @param {Blob | string} [body] Makes it a POST.
 */
export async function api(route, body) {
  // A header is bytes, and a password need not be ASCII.
  const password = String.fromCharCode(
    ...new TextEncoder().encode(getStored("password", "").trim()),
  );
  const response = await fetch(new URL(`api/${route}`, ROOT), {
    method: body === undefined ? "GET" : "POST",
    headers: password ? { Authorization: `Bearer ${password}` } : {},
    body,
  }).catch(() => Promise.reject(new RequestError()));
  if (response.ok) return response;
  // A proxy's error, as for a file that is too large, is not JSON.
  const proxyError = { code: "unavailable", key: "", message: `HTTP ${response.status}` };
  throw new RequestError(await response.json().catch(() => proxyError));
}

/**
 * @param {string} route Under `/api/`.
 * @param {string} name The file's.
 */
export async function download(route, name) {
  const response = await api(route);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
