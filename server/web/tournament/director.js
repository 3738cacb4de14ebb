// The director's panel: the next step, and adding entrants.

/** @import { Level } from "protocol" */
/** @import { Direct, Event, Order } from "./event.js" */

import { button, div, fill, h, paragraph, refresh } from "../dom.js";
import { createErrorLine, createForm, labelled } from "../forms.js";
import { nameOf, t } from "../i18n.js";
import { FOCUS_HOME } from "../keyboard.js";
import { errorText } from "../notifications.js";
import { isOpen } from "./event.js";
import { eventText } from "./log.js";
import { resultInputs } from "./results.js";
import { openSettings } from "./settings.js";

/**
 * @param {import("protocol").GameInfo | undefined} info
 * @param {Direct} direct
 * @param {() => void} showLatestRound
 */
export function createDirectorPanel(info, direct, showLatestRound) {
  const [status, warnings, steps] = [h("p", { role: "status" }), div("stack"), div("row")];
  const errorLine = createErrorLine();
  /** @type {(order: Order) => Promise<boolean>} Resolves to whether it was carried out. */
  const give = (order) => {
    fill(errorLine);
    const onError = (/** @type {unknown} */ error) => Boolean(fill(errorLine, errorText(error)));
    return direct(order).then(() => true, onError);
  };
  const forms = div("adding", namesForm(give), botForm(info, give));
  const adding = h("details", {}, h("summary", {}, t("direct.add_entrants")), forms);
  const element = h(
    "div",
    { class: "panel stack director screen-only", ...FOCUS_HOME },
    div("heading", status, steps),
    warnings,
    adding,
    errorLine,
  );
  /** @type {Event | undefined} */
  let latest;

  /** @type {(label: string, action: "pair" | "start", isPrimary?: boolean) => HTMLElement} */
  const step = (label, action, isPrimary = true) =>
    button(label, async () => (await give({ action })) && showLatestRound(), {
      class: isPrimary && "primary",
    });
  const enterResults = () => {
    showLatestRound();
    const [first] = resultInputs();
    first?.focus();
    first?.select();
  };

  /** @type {(event: Event) => [advice: string, ...buttons: (HTMLElement | false)[]]} */
  function nextStep(event) {
    const round = event.round + 1;
    const open = event.rounds[event.round - 1]?.filter(isOpen) ?? [];
    const start = step(t("direct.start", { round }), "start");
    if (event.status === "finished") return [t("direct.is_over")];
    if (event.rounds.length > event.round)
      return [t("direct.is_paired"), start, step(t("direct.pair_again"), "pair", false)];
    if (open.length) {
      const enter = button(t("direct.enter_results"), enterResults, { class: "primary" });
      return [t("direct.is_open", { count: open.length }), open.some(({ room }) => !room) && enter];
    }
    const pair = step(t("direct.pair", { round }), "pair", !event.auto);
    const advice = event.round ? t("direct.is_complete") : t("direct.is_new");
    return [advice, Boolean(event.auto) && start, pair];
  }

  /** @param {Event} event */
  function show(event) {
    const isNew = !event.rounds.length;
    const hasChanged = !latest || isNew !== !latest.rounds.length;
    if (hasChanged && !adding.contains(document.activeElement)) adding.open = isNew;
    latest = event;
    element.hidden = !event.directs;
    adding.hidden = event.status === "finished" || (event.format !== "swiss" && event.round > 0);
    const [advice, ...buttons] = nextStep(event);
    const settings = button(t("direct.settings"), () => latest && openSettings(latest, direct));
    refresh(status, advice);
    refresh(steps, buttons, settings);
    refresh(
      warnings,
      event.warnings?.map((text) => paragraph("warning", eventText(text))),
    );
  }
  return { element, forms, show };
}

/** @param {(order: Order) => Promise<boolean>} give */
function namesForm(give) {
  // What is pasted may be a list even on one line, while a typed name may hold a comma.
  let isPasted = false;
  const input = h("textarea", {
    rows: 1,
    required: true,
    onpaste: () => (isPasted = true),
    oninput: () => fit(),
    onkeydown: (/** @type {KeyboardEvent} */ key) => {
      // Safari marks the Enter that ends a composition only by this code.
      if (key.key !== "Enter" || key.shiftKey || key.isComposing || key.keyCode === 229) return;
      key.preventDefault();
      form.requestSubmit();
    },
  });
  const fit = () => {
    input.rows = Math.min(input.value.split("\n").length, 8);
    isPasted &&= Boolean(input.value);
  };
  const add = async () => {
    const [text, isList] = [input.value, isPasted || input.value.includes("\n")];
    input.value = "";
    fit();
    const isAdded = await give(
      isList ? { action: "add_list", text } : { action: "add", name: text },
    );
    if (isAdded || input.value) return;
    [input.value, isPasted] = [text, isList];
    fit();
  };
  const submit = h("button", {}, t("direct.add"));
  const form = createForm("input-group", add, labelled(t("direct.names"), input), submit);
  return form;
}

/** @type {(info: import("protocol").GameInfo | undefined, give: (order: Order) => unknown) => HTMLElement} */
function botForm(info, give) {
  const option = (/** @type {Level} */ value) =>
    h("option", { value, selected: value === info?.default_level }, nameOf(value));
  const level = h("select", {}, info?.levels.map(option));
  return createForm(
    "input-group",
    () => give({ action: "add_bot", level: /** @type {Level} */ (level.value) }),
    labelled(t("form.level"), level),
    h("button", {}, t("direct.add_bot")),
  );
}
