// A long table that changes a little at a time.

/** @import { Child } from "../dom.js" */

import { h, refresh } from "../dom.js";

/** @param {string} style */
export function createRows(style) {
  const [head, body] = [h("tr"), h("tbody")];
  /** @type {Map<string, HTMLElement>} */
  let rows = new Map();

  /**
   * Builds only the rows whose data has changed.
   * @template Data
   * @param {(Child | Child[])[]} headings Those that are `false` are left out.
   * @param {Data[]} items All that a row shows, as JSON that no other row has.
   * @param {(data: Data) => HTMLElement} build
   */
  function show(headings, items, build) {
    const [before, focused] = [rows, document.activeElement];
    const columns = headings.map((text) => text !== false && h("th", {}, text));
    refresh(head, columns);
    rows = new Map();
    for (const data of items) {
      const key = JSON.stringify(data);
      rows.set(key, before.get(key) ?? build(data));
    }
    for (const [key, row] of before) if (!rows.has(key)) row.remove();
    let next = body.firstChild;
    for (const row of rows.values()) {
      if (row === next) next = row.nextSibling;
      else body.insertBefore(row, next);
    }
    // Moving an element takes its focus away.
    if (focused instanceof HTMLElement && body.contains(focused))
      focused.focus({ preventScroll: true });
  }
  return { element: h("table", { class: `sheet ${style}` }, h("thead", {}, head), body), show };
}

/** @type {(style: string, ...cells: (Child | Child[])[]) => HTMLElement} `false` makes no cell. */
export const tableRow = (style, ...cells) =>
  h("tr", { class: style }, ...cells.map((cell) => cell !== false && h("td", {}, cell)));
