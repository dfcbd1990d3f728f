// Chooses a run's features: a built-in set, an uploaded feature file, or an earlier run's file.

import { setOptions } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { field } from "../../ui/form.js";
import { readUpload, UPLOAD } from "../../ui/uploads.js";

const OF_THE_START = " start";

/** @param {Api.Field} setting @param {Api.Run[]} runs @returns {import("./setting.js").Editor} */
export function featuresEditor({ key, choices, default: initial }, runs) {
  /** The contents of each feature file in the menu, by its value there. @type {Map<string, unknown>} */
  const contents = new Map();
  /** @type {[string, string][]} */
  const options = (choices ?? []).map(String).map((name) => [name, name]);
  options.push([UPLOAD, "Upload a feature file…"]);
  for (const { id, name, features, config } of runs) {
    if (typeof config.features === "string" || contents.has(features)) continue;
    contents.set(features, config.features);
    options.push([features, `The feature file of run #${id}, ${name}`]);
  }
  const menu = h("select");
  const file = h("input", { type: "file", "aria-label": "Feature file" });
  const showFile = () => (file.hidden = menu.value !== UPLOAD);
  menu.onchange = showFile;

  /** @param {unknown} value a set's name, or the contents of a feature file */
  function write(value = initial) {
    if (typeof value === "string") {
      setOptions(menu, options, options.some(([name]) => name === value) ? value : String(initial));
    } else {
      contents.set(OF_THE_START, value);
      setOptions(menu, [...options, [OF_THE_START, "The feature file of the start"]], OF_THE_START);
    }
    showFile();
  }
  write();

  const isSet = () => menu.value !== initial;

  async function read() {
    if (menu.value === UPLOAD) return (await readUpload(file, key)).content;
    return isSet() ? (contents.get(menu.value) ?? menu.value) : undefined;
  }

  const help = "The set of features whose weights are tuned. A feature file declares your own.";
  const editor = h("div", { class: "players" }, menu, file);
  return { key, node: field({ key, label: "Features", help }, menu, editor), read, write, isSet };
}
