// Finds what is clipped, overlapping or out of reach on a page.

import { join } from "node:path";

const SCREENS = [
  [320, 568],
  [390, 664],
  [667, 331],
  [844, 340],
  [1280, 720],
];

/** What a player needs for a turn, which must be on the screen without scrolling. */
export const FOR_A_TURN = ".board, .card-table, .pads, .seat-panel, .status .row > *";

/**
 * The faults of the page on each screen. What `needed` selects must be in sight. With
 * `PARLOR_SCREENSHOTS`, each is saved under `label`.
 */
export async function faultsOnEachScreen(page, label, needed) {
  const faults = [];
  for (const [width, height] of SCREENS) {
    await page.setViewportSize({ width, height });
    // The wall fits itself to the new size in the next frame, before that is painted.
    await page.evaluate(() => new Promise(requestAnimationFrame));
    const found = await page.evaluate(layoutFaults, needed);
    faults.push(...found.map((fault) => `${label} at ${width}×${height}: ${fault}`));
    const folder = process.env.PARLOR_SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${label} ${width}.png`) });
  }
  return faults;
}

/** Runs in the page. */
function layoutFaults(needed) {
  scrollTo(0, 0);
  const SLACK = 1.5;
  const faults = new Set();
  const root = document.querySelector("dialog[open]") ?? document.body;
  const name = (element) =>
    `${element.localName}.${element.getAttribute("class") ?? ""} "${element.textContent.slice(0, 24)}"`;
  const ancestors = (element) => (element ? [element, ...ancestors(element.parentElement)] : []);
  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true }) &&
    !element.closest(".toast, .connection-status, .chat-cue, .tip") &&
    ancestors(element).every((one) => getComputedStyle(one).clipPath === "none");
  const sticksOut = (inner, outer) =>
    Math.max(
      outer.left - inner.left,
      inner.right - outer.right,
      outer.top - inner.top,
      inner.bottom - outer.bottom,
    ) > SLACK;

  // Lines of text, controls and pictures.
  const parts = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let text; (text = walker.nextNode());) {
    if (!text.data.trim() || text.parentElement.closest("svg, noscript, select")) continue;
    const range = document.createRange();
    range.selectNode(text);
    // A font's own box is taller than its ink.
    for (const { x, y, width, height } of range.getClientRects()) {
      const box = new DOMRect(x, y + height / 5, width, (3 * height) / 5);
      if (width > 0) parts.push({ element: text.parentElement, box });
    }
  }
  const solid =
    "button:not(.cells *), .button, input:not([type=radio]), .board, .rows, .hand svg, .badge, .seat-panel, .panel, .graph";
  for (const element of root.querySelectorAll(solid))
    parts.push({ element, box: element.getBoundingClientRect() });

  const scroller = (element) =>
    ancestors(element).find((one) => /auto|scroll/.test(getComputedStyle(one).overflowY));
  const shown = parts.filter(({ element }) => isShown(element));
  for (const { element, box } of shown) {
    if (box.left < -SLACK || box.right > document.documentElement.clientWidth + SLACK)
      faults.add(`${name(element)} is off the side`);
    for (const outer of ancestors(element)) {
      const frame = outer.getBoundingClientRect();
      if (outer === scroller(element)) {
        if (box.right > frame.right + SLACK) faults.add(`${name(outer)} scrolls sideways`);
        break;
      }
      const holds =
        getComputedStyle(outer).overflowX === "hidden" ||
        outer.matches("button:not(.hand *), .button, .panel, .seat-panel, .card-table, li");
      if (holds && sticksOut(box, frame)) faults.add(`${name(element)} is cut by ${name(outer)}`);
    }
  }
  for (const [index, one] of shown.entries()) {
    for (const other of shown.slice(index + 1)) {
      const [a, b] = [one.element, other.element];
      const isApart =
        scroller(a) !== scroller(b) || a.closest("dialog .submit") !== b.closest("dialog .submit");
      if (isApart || a.contains(b) || b.contains(a)) continue;
      const across = Math.min(one.box.right, other.box.right) - Math.max(one.box.x, other.box.x);
      const down = Math.min(one.box.bottom, other.box.bottom) - Math.max(one.box.y, other.box.y);
      if (across > SLACK && down > SLACK) faults.add(`${name(a)} overlaps ${name(b)}`);
    }
  }
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  for (const element of needed ? root.querySelectorAll(needed) : []) {
    if (isShown(element) && sticksOut(element.getBoundingClientRect(), screen))
      faults.add(`${name(element)} is out of sight`);
  }
  return [...faults];
}
