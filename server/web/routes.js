// The app's addresses, and navigation between them.

/** The server's address, with a proxy's path prefix if there is one. */
export const ROOT = new URL("../", import.meta.url);

/** @param {string} room A code or a table's name. */
export function roomPath(room) {
  return `r/${encodeURIComponent(room)}`;
}

/**
 * @param {string} room
 * @param {number} [ply]
 */
export function replayPath(room, ply) {
  return `#replay/${room}${ply ? `/${ply}` : ""}`;
}

/**
 * @param {string} code
 * @param {string} [part] One of its page's tabs, or `projector`.
 */
export function tournamentPath(code, part) {
  return `t/${encodeURIComponent(code)}${part ? `#${part}` : ""}`;
}

/** @param {string} name An account's. */
export function profilePath(name) {
  return `#player/${encodeURIComponent(name)}`;
}

/**
 * @param {string} game
 * @param {Record<string, unknown>} [wanted] The rules, and the `clock` as in `5+3`.
 */
export function quickPath(game, wanted = {}) {
  const chosen = Object.entries(wanted).filter(([, choice]) => choice !== undefined);
  const options = `${new URLSearchParams(chosen.map(([rule, choice]) => [rule, `${choice}`]))}`;
  return `#quick/${game}${options && `/${options}`}`;
}

/** @type {(url: URL) => boolean} Whether it leads only to this machine. */
export const isLocal = ({ hostname }) =>
  /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])$/.test(hostname);

/** Whether the server is on this machine. */
export const IS_LOCAL = isLocal(ROOT);

/** @returns {{room?: string, key?: string, tournament?: string, page?: string, subject?: string, detail?: string}} */
export function currentRoute() {
  const [folder, code] = location.pathname.slice(ROOT.pathname.length).split("/");
  const [page, subject = "", detail] = location.hash.slice(1).split("/");
  if (folder === "r" && code) return { room: decode(code), key: page.match(/^key=(.+)/)?.[1] };
  if (folder === "t" && code) return { tournament: decode(code), page };
  return { page, subject: decode(subject) || undefined, detail };
}

/**
 * Unlike `decodeURIComponent`, this takes a stray `%`.
 * @param {string} part
 */
function decode(part) {
  return new URLSearchParams(`=${part.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? "";
}

/**
 * @param {string} path From the root.
 * @param {"pushState" | "replaceState"} [method]
 */
export function navigate(path, method = "pushState") {
  history[method](history.state, "", new URL(path, ROOT));
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * Changes the address bar, and nothing else.
 * @param {string} path
 */
export function replaceUrl(path) {
  history.replaceState(history.state, "", new URL(path, ROOT));
}

/**
 * Gives a `replaceUrl` for a held key. Safari throws beyond 100 changes in 10 s, or 30 s in
 * older versions, so after a burst the address only keeps up now and then.
 * @param {AbortSignal} signal Drops a change that is waiting.
 */
export function throttledReplaceUrl(signal) {
  const [interval, burst] = [400, 10];
  let [paidUntil, timer] = [0, 0];
  signal.addEventListener("abort", () => clearTimeout(timer));
  return (/** @type {string} */ path) => {
    const change = () => {
      paidUntil = Math.max(paidUntil, performance.now()) + interval;
      replaceUrl(path);
    };
    const wait = paidUntil - performance.now() - burst * interval;
    clearTimeout(timer);
    if (wait > 0) timer = setTimeout(change, wait);
    else change();
  };
}

/**
 * Follows a plain click on one of the app's own links without loading the page again. Back does not
 * return from one that has `data-replaces`.
 * @param {MouseEvent} click
 */
export function followLink(click) {
  const link = click.target instanceof Element && click.target.closest("a");
  const isPlain = !(click.ctrlKey || click.metaKey || click.shiftKey || click.defaultPrevented);
  if (!link || !isPlain || !link.href.startsWith(ROOT.href)) return;
  click.preventDefault();
  navigate(link.href, link.hasAttribute("data-replaces") ? "replaceState" : "pushState");
}

/**
 * The link to share. The address bar's may be one that others cannot reach.
 * @param {string} path From the root.
 * @param {import("protocol").Welcome} [welcome]
 */
export function publicLink(path, welcome) {
  const root = welcome?.public_url || (IS_LOCAL && welcome?.lan_url) || ROOT.href;
  return `${root.replace(/\/$/, "")}/${path}`;
}

/**
 * Whether it is an invite link that names none of this server's addresses.
 * @param {string} typed
 * @param {import("protocol").Welcome | null | undefined} welcome
 */
export function isForeignInvite(typed, welcome) {
  const [, root] = typed.toLowerCase().match(/^(https?:\/\/[^\s/]\S*)\/[rt]\/[^/]+\/?$/) ?? [];
  const own = [ROOT.href, welcome?.public_url, welcome?.lan_url];
  return Boolean(root) && !own.some((url) => url?.toLowerCase().replace(/\/$/, "") === root);
}
