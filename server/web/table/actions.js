// A row of buttons that changes during a game. Each keeps its element, and so the focus.

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string} [key] The same for labels that mean the same. The label by default.
 * @property {() => unknown} [run] Without this or `href`, the button is greyed out.
 * @property {string} [href]
 * @property {boolean} [primary]
 */

import { classes, h } from "../dom.js";
import { createHold } from "../taps.js";

export function createActionRow() {
  const element = h("div", { class: "row", role: "group" });
  const hold = createHold(element);
  /** @type {Map<string, HTMLElement>} */
  let controls = new Map();

  /** @param {(Action | false | undefined)[]} offered */
  function show(offered) {
    const before = controls;
    controls = new Map();
    for (const action of offered) {
      if (!action) continue;
      const { label, key = label, run, href, primary } = action;
      const control = before.get(key) ?? (href ? h("a", { href }) : h("button"));
      control.className = classes({ button: href, primary });
      if (run || href) control.removeAttribute("aria-disabled");
      else control.setAttribute("aria-disabled", "true");
      control.onclick = run ? () => void hold(run()) : null;
      if (control.textContent !== label) control.textContent = label;
      controls.set(key, control);
    }
    if (`${[...controls.keys()]}` === `${[...before.keys()]}`) return;
    element.replaceChildren(...controls.values());
    hold();
  }
  return { element, show };
}
