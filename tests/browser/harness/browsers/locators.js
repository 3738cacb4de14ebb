// Stand-ins for the methods of a locator that work only in Chromium.

export function adaptLocators(page) {
  Object.assign(Object.getPrototypeOf(page.locator("html")), { press, tap });
}

/** Through the page's keyboard, which each browser's file has mended. */
async function press(keys) {
  await this.focus();
  await this.page().keyboard.press(keys);
}

/** There is no touch screen, so once a finger could reach the element, it is sent a tap's events. */
async function tap(options) {
  await this.click({ ...options, trial: true });
  await this.evaluate((element) => {
    const init = { bubbles: true, cancelable: true, pointerType: "touch", isPrimary: true };
    for (const type of ["pointerdown", "pointerup", "click"])
      element.dispatchEvent(new PointerEvent(type, init));
  });
}
