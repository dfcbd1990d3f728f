// The input for one key of the run file.

import { ApiError } from "../../api/http.js";
import { messageOf, spaced } from "../../text/words.js";
import { setOptions } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { field } from "../../ui/form.js";
import { notationOf } from "./notation.js";

/**
 * @typedef {object} Editor
 * @property {string} key
 * @property {HTMLElement} node
 * @property {() => unknown} read undefined leaves the key to its default
 * @property {(value: unknown) => void} write
 * @property {() => boolean} [isSet] whether the user has entered something
 * @property {(automatic: boolean) => void} [showAutomatic] says what leaving it empty means
 */

/** @param {Api.Field} setting @param {unknown} value */
function textOf(setting, value) {
  if (value === null || value === undefined) return "";
  return notationOf(setting)?.write(value) ?? String(value);
}

/** @param {Api.Field} setting @param {string} text */
function parse(setting, text) {
  if (setting.type === "integer" || setting.type === "number") return Number(text);
  if (setting.type === "boolean") return text === "true";
  try {
    return notationOf(setting)?.read(text) ?? text;
  } catch (error) {
    throw new ApiError(422, messageOf(error), setting.key);
  }
}

/** What an empty field means, unless it is automatic. @param {Api.Field} setting */
function defaultText(setting) {
  if (setting.key.startsWith("challenge.search.")) return "As in Search";
  return textOf(setting, setting.default) || (setting.type === "string" ? "" : "Not set");
}

/** @param {Api.Field} setting @param {string} unset the value of a menu that is left alone */
function controlFor(setting, unset) {
  const { type, minimum, maximum } = setting;
  const placeholder = defaultText(setting);
  const choices = type === "boolean" ? ["true", "false"] : setting.choices;
  if (choices) {
    const select = h("select");
    /** @type {[string, string][]} */
    const options = choices.map(String).map((choice) => [choice, choice]);
    setOptions(select, unset ? options : [["", "Not set"], ...options], unset);
    return select;
  }
  if (notationOf(setting)?.hasLines)
    return h("textarea", { rows: 2, placeholder, spellcheck: "false" });
  if (type !== "integer" && type !== "number")
    return h("input", { placeholder, spellcheck: "false" });
  // A larger whole number would be rounded on its way to the server.
  const max = Math.min(maximum ?? Infinity, Number.MAX_SAFE_INTEGER);
  const step = type === "number" ? "any" : 1;
  return h("input", { type: "number", step, min: minimum, max, placeholder });
}

/** @param {Api.Field} setting @param {boolean} mayBeAutomatic @returns {Editor} */
export function settingEditor(setting, mayBeAutomatic) {
  const { key, description } = setting;
  // The notation has an example of its own, in place of one in JSON.
  const help = [
    description.replace(/, such as `\{".*/, ".").replaceAll("`", ""),
    notationOf(setting)?.help,
  ]
    .join(" ")
    .trim();
  const isMenu = setting.type === "boolean" || setting.choices !== null;
  // To choose the default of an automatic key is to set it, so its menu needs an empty choice.
  const unset = isMenu && !mayBeAutomatic ? textOf(setting, setting.default) : "";
  const control = controlFor(setting, unset);
  const isSet = () => control.value.trim() !== unset;

  /** @param {boolean} automatic */
  function showAutomatic(automatic) {
    const text = defaultText(setting);
    if (control instanceof HTMLSelectElement)
      control.options[0].text = automatic ? "Automatic" : `Default: ${text}`;
    else control.placeholder = automatic ? "Automatic" : text;
  }

  return {
    key,
    node: field({ key, label: spaced(key), help }, control),
    read: () => (isSet() ? parse(setting, control.value.trim()) : undefined),
    write: (value) => (control.value = textOf(setting, value) || unset),
    isSet,
    showAutomatic: mayBeAutomatic ? showAutomatic : undefined,
  };
}
