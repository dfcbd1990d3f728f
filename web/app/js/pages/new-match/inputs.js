// The fields that the form for a new match is made of.

import { setOptions } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { field } from "../../ui/form.js";

/** @typedef {{key: string, label: string, help?: string}} About */
/** Some fields, and the keys of the request that they spell. @typedef {{nodes: Node[], read: () => Record<string, unknown> | Promise<Record<string, unknown>>}} Section */

/** A larger whole number would be rounded on its way to the server. */
export const WHOLE = { type: "number", min: 1, max: Number.MAX_SAFE_INTEGER };
export const DECIMAL = { type: "number", step: "any" };

/** What an input holds, or undefined if it is empty. @param {HTMLInputElement} input */
export function valueOf(input) {
  const text = input.value.trim();
  if (text === "") return undefined;
  return input.type === "number" ? input.valueAsNumber : text;
}

/** @param {About} about @param {import("../../ui/dom.js").Attributes} [attributes] */
export function inputField(about, attributes) {
  const input = h("input", attributes);
  return { node: field(about, input), input, value: () => valueOf(input) };
}

/** @param {import("../../ui/controls.js").Option[]} options the first is chosen */
export function menuOf(options) {
  const menu = h("select");
  setOptions(menu, options, null);
  return menu;
}

/** @param {About} about @param {import("../../ui/controls.js").Option[]} options */
export function menuField(about, options) {
  const menu = menuOf(options);
  return { node: field(about, menu), menu };
}
