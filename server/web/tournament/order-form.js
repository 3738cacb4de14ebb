// A line of a director's dialog: its fields, and a button that gives one order.

/** @import { Direct, Order } from "./event.js" */

import { closeDialogs } from "../dialogs.js";
import { requestForm } from "../forms.js";

/**
 * @param {Direct} direct
 * @param {string} label
 * @param {(values: Record<string, string>) => Order | Promise<Order | false | undefined>} toOrder
 * Gives none if the director thinks better of it.
 * @param {...import("../dom.js").Child} fields
 */
export function orderForm(direct, label, toOrder, ...fields) {
  /** @param {Record<string, string>} values */
  const send = async (values) => {
    const order = await toOrder(values);
    if (order) await direct(order).then(closeDialogs);
  };
  const form = requestForm(label, send, fields);
  form.className = "order";
  form.querySelector(".primary")?.removeAttribute("class");
  return form;
}
