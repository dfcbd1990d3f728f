// The input for one key of the run file.

import { ApiError } from "../../api/http.js";
import { spaced } from "../../text/words.js";
import { setOptions } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { field } from "../../ui/form.js";

/**
 * @typedef {object} Editor
 * @property {string} key
 * @property {HTMLElement} node
 * @property {() => unknown} read undefined leaves the key to its default
 * @property {(value: unknown) => void} write
 */

/** @param {unknown} value */
function textOf(value) {
  if (value === null || value === undefined) return "";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** @param {Api.Setting} setting @param {string} text */
function parse({ key, type }, text) {
  if (text === "") return undefined;
  if (type === "string") return text;
  if (type === "integer" || type === "number") return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    const example = type === "array" ? "[1, 2]" : '{"key": 1}';
    throw new ApiError(422, `Write this as JSON, in the form ${example}.`, key);
  }
}

/** @param {Api.Setting} setting */
function controlFor(setting) {
  const { type, minimum, maximum } = setting;
  const placeholder = setting.key.startsWith("challenge.search.")
    ? "As in Search"
    : textOf(setting.default);
  const choices = type === "boolean" ? ["true", "false"] : setting.choices;
  if (choices) {
    const select = h("select");
    /** @type {[string, string][]} */
    const options = choices.map((choice) => [choice, choice]);
    setOptions(select, placeholder ? options : [["", "Not set"], ...options], placeholder);
    return select;
  }
  if (type !== "integer" && type !== "number")
    return h("input", { placeholder, spellcheck: "false" });
  // A larger whole number would be rounded on its way to the server.
  const max = Math.min(maximum ?? Infinity, Number.MAX_SAFE_INTEGER);
  const step = type === "number" ? "any" : 1;
  return h("input", {
    type: "number",
    step,
    min: minimum,
    max,
    placeholder: placeholder || "Not set",
  });
}

/** @param {Api.Setting} setting @returns {Editor} */
export function settingEditor(setting) {
  const { key, description } = setting;
  const control = controlFor(setting);
  const unset = control instanceof HTMLSelectElement ? textOf(setting.default) : "";
  return {
    key,
    node: field({ key, label: spaced(key), help: description.replaceAll("`", "") }, control),
    read: () => (control.value === unset ? undefined : parse(setting, control.value.trim())),
    write: (value) => (control.value = textOf(value) || unset),
  };
}
