// Inputs that choose what a page shows.

import { param, setParams } from "../app/address.js";
import { h } from "./dom.js";

/** @typedef {[value: string | number, label: string]} Option */

/** @param {string} label @param {HTMLElement} control */
export function labelled(label, control) {
  control.ariaLabel = label;
  return h("label", { class: "labelled" }, h("span", {}, label), control);
}

/** @param {HTMLSelectElement} select @param {Option[]} options @param {string | number | null} chosen */
export function setOptions(select, options, chosen) {
  select.replaceChildren(...options.map(([value, label]) => h("option", { value }, label)));
  select.selectedIndex = Math.max(
    0,
    options.findIndex(([value]) => String(value) === String(chosen)),
  );
}

/** A menu bound to a key of the address. @param {string} key @param {Option[]} options @param {() => void} changed */
export function paramSelect(key, options, changed) {
  const select = h("select");
  setOptions(select, options, param(key));
  select.onchange = () => {
    setParams({ [key]: select.value });
    changed();
  };
  return select;
}

/** A whole number bound to a key of the address. @param {string} key @param {string} placeholder @param {() => void} changed */
export function paramNumber(key, placeholder, changed) {
  const input = h("input", { type: "number", min: 0, max: 1e9, placeholder, value: param(key) });
  input.onchange = () => {
    if (!input.reportValidity()) return;
    setParams({ [key]: input.value && input.valueAsNumber });
    changed();
  };
  return input;
}

/**
 * A row of exclusive choices bound to a key of the address; the first is the default.
 * @param {string} label @param {string} key @param {[string, string][]} options @param {() => void} changed
 */
export function paramChoice(label, key, options, changed) {
  const value = () => (options.find(([option]) => option === param(key)) ?? options[0])[0];
  const choices = options.map(([option, text], index) => {
    const onchange = () => {
      setParams({ [key]: index ? option : null });
      changed();
    };
    return h(
      "label",
      {},
      h("input", { type: "radio", name: key, checked: option === value(), onchange }),
      h("span", {}, text),
    );
  });
  return {
    value,
    node: h("div", { class: "choice", role: "radiogroup", "aria-label": label }, choices),
  };
}
