// The mark beside a seat's name: its colour, its score or its count of cards.

import { h } from "../dom.js";

/** @type {(style: string, label: string, count?: number) => Element} */
export const badge = (style, label, count) =>
  h("span", { class: `badge ${style}`, role: "img", "aria-label": label }, count);
