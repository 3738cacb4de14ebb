// Building elements. A string child is always a text node, so users' text cannot become markup.

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes] A function is a listener, as in `onclick`.
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  return populate(document.createElement(tag), attributes, children);
}

/** @type {(style: string, ...children: (Child | Child[])[]) => HTMLElement} With these classes. */
export const div = (style, ...children) => h("div", { class: style }, ...children);

/** @type {typeof div} */
export const paragraph = (style, ...children) => h("p", { class: style }, ...children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return populate(element, attributes, children);
}

/**
 * @template {Element} Kind
 * @param {Kind} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child !== false && child != null);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : `${child}`)));
}

/**
 * Like `fill`, for a part that is redrawn often: it is left alone if it would look the same, and
 * otherwise `keepFocus` finds the new element with the same `data-key`. The listeners of its
 * children must therefore not capture values that can change while the markup stays the same.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function refresh(element, ...children) {
  const next = /** @type {Element} */ (element.cloneNode());
  fill(next, ...children);
  if (!next.isEqualNode(element)) element.replaceChildren(...next.childNodes);
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", "data-key": label, onclick, ...attributes }, label);
}

/** @param {Record<string, unknown>} wanted Class names, each with whether it applies. */
export function classes(wanted) {
  return Object.keys(wanted)
    .filter((name) => wanted[name])
    .join(" ");
}

/**
 * Plays an animation, unless the person has asked for less motion.
 * @param {Element} element
 * @param {Keyframe[]} frames
 * @param {number} duration In milliseconds.
 */
export function animate(element, frames, duration) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  element.animate(frames, { duration, easing: "ease-out" });
}

/** @type {(element: Element, dx: number, dy: number, duration: number) => void} From that offset. */
export const slideIn = (element, dx, dy, duration) =>
  animate(element, [{ transform: `translate(${dx}px, ${dy}px)` }, { transform: "none" }], duration);
