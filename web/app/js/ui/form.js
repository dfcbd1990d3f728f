// Forms whose errors appear beside the field that the server names.

import { ApiError } from "../api/http.js";
import { h } from "./dom.js";
import { errorMessage } from "./outage.js";
import { clearFailures } from "./toast.js";

let fieldsMade = 0;

/**
 * @param {{key: string, label: string, help?: string}} about `key` is the server's name for it
 * @param {HTMLElement} control what takes the focus
 * @param {HTMLElement} [editor] the control with whatever surrounds it
 */
export function field({ key, label, help }, control, editor = control) {
  const id = (control.id = `field-${++fieldsMade}`);
  control.setAttribute("aria-describedby", `${id}-error ${id}-help`);
  return h(
    "div",
    { class: "field", "data-key": key },
    h("label", { for: id }, label),
    editor,
    h("p", { class: "error", id: `${id}-error` }),
    h("p", { class: "note", id: `${id}-help` }, help),
  );
}

/** @param {{key: string, label: string, help?: string}} about @param {number} value @param {number} [min] */
export function numberField(about, value, min = 1) {
  const input = h("input", {
    type: "number",
    required: true,
    value,
    min,
    max: Number.MAX_SAFE_INTEGER,
  });
  return { node: field(about, input), value: () => input.valueAsNumber };
}

/** @param {string} value */
export function nameField(value) {
  const input = h("input", { value, required: true });
  return { node: field({ key: "name", label: "Name" }, input), value: () => input.value };
}

/**
 * Shows or hides a part of a form. A hidden input is disabled too, or the browser would refuse
 * the form for a value that nobody can see.
 * @param {HTMLElement} part @param {boolean} shown
 */
export function showPart(part, shown) {
  part.hidden = !shown;
  for (const input of part.querySelectorAll("input")) input.disabled = !shown;
}

/**
 * Reads each part of a form. One that is at fault gives no value.
 * @template T @param {(() => T | Promise<T>)[]} readers
 */
export async function readEach(readers) {
  /** @type {(T | undefined)[]} */
  const values = [];
  /** @type {ApiError[]} */
  const faults = [];
  for (const read of readers) {
    try {
      values.push(await read());
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      values.push(undefined);
      faults.push(error, ...error.others);
    }
  }
  return { values, faults };
}

/**
 * Throws as one error the faults that the page has found, and those that the server finds in
 * the rest of the form.
 * @param {ApiError[]} faults @param {() => Promise<unknown>} checkRest
 */
export async function refuse(faults, checkRest) {
  const [first, ...others] = [...faults, ...(await readEach([checkRest])).faults];
  if (first) throw new ApiError(first.status, first.message, first.field, others);
}

/**
 * A form that runs `submit` once at a time, and shows everything that is wrong with it at once.
 * @param {() => Promise<unknown>} submit @param {import("./dom.js").Child} fields @param {import("./dom.js").Child} buttons
 * @param {() => Promise<unknown>} [check] finds the other faults of a form that has a bad input
 */
export function form(submit, fields, buttons, check = async () => {}) {
  const general = h("p", { class: "error", role: "alert" });
  const footer = h("footer", {}, general, h("div", { class: "row" }, buttons));
  // The browser itself would point at one bad input, and at none that is folded away.
  const node = h("form", { novalidate: true }, fields, footer);

  /** @param {unknown} error */
  function explain(error) {
    for (const fault of [error, ...(error instanceof ApiError ? error.others : [])]) {
      if (!blameField(node, fault)) general.append(errorMessage(fault), " ");
    }
  }

  node.addEventListener("input", ({ target }) => {
    const edited = /** @type {Element} */ (target).closest(".field");
    if (edited) clearErrors(edited);
    general.replaceChildren();
  });
  node.onsubmit = async (event) => {
    event.preventDefault();
    if (node.ariaBusy) return;
    clearErrors(node);
    clearFailures();
    const bad = [...node.querySelectorAll("input")].filter((input) => !input.checkValidity());
    for (const input of bad) blame(input, input.validationMessage);
    node.ariaBusy = "true";
    await (bad.length ? check() : submit()).catch(explain);
    node.ariaBusy = null;
    pointAtErrors(node, general);
  };
  return node;
}

/** @param {Element} part */
function clearErrors(part) {
  for (const error of part.querySelectorAll(".error")) error.replaceChildren();
  for (const control of part.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
}

/** A control keeps the first message that it is given. @param {HTMLElement} control @param {string} message */
function blame(control, message) {
  if (control.ariaInvalid) return;
  control.ariaInvalid = "true";
  control.closest(".field")?.querySelector(".error")?.append(message, " ");
  control.closest("details")?.setAttribute("open", "");
}

/** Goes to the first, and counts them, since the rest may be out of sight. @param {HTMLFormElement} node @param {HTMLElement} general */
function pointAtErrors(node, general) {
  const [first, ...rest] = node.querySelectorAll("[aria-invalid]");
  if (!(first instanceof HTMLElement)) return;
  if (rest.length > 0) general.append(`${rest.length + 1} fields need a change.`);
  first.focus({ preventScroll: true });
  first.scrollIntoView({ block: "center" });
}

/** Whether `inner` is `outer` or a part of it, as `start[1]` is of `start`. @param {string} inner @param {string} outer */
const within = (inner, outer) =>
  inner === outer || inner.startsWith(`${outer}.`) || inner.startsWith(`${outer}[`);

/** @param {HTMLFormElement} node @param {unknown} error */
function blameField(node, error) {
  if (!(error instanceof ApiError && error.field)) return false;
  const blamed = error.field;
  const fields = [...node.querySelectorAll("div")].filter((div) => div.dataset.key && !div.hidden);
  // The fault of a whole table lies with those of its keys that were filled in.
  const ofTable = fields.filter(({ dataset }) => within(dataset.key ?? "", blamed));
  const found =
    fields.find(({ dataset }) => within(blamed, dataset.key ?? "")) ??
    ofTable.findLast(
      (div) => [...div.querySelectorAll("input"), ...div.querySelectorAll("textarea")][0]?.value,
    ) ??
    ofTable[0];
  const control = found?.querySelector("label")?.control;
  if (!control) return false;
  const isNamedByLabel = blamed === found.dataset.key;
  blame(control, isNamedByLabel ? error.message.replace(`${blamed}: `, "") : error.message);
  return true;
}
