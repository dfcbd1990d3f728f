// One player of a new match.

import { ApiError } from "../../api/http.js";
import { shortened } from "../../text/names.js";
import { h } from "../../ui/dom.js";
import { field, showPart } from "../../ui/form.js";
import { button } from "../../ui/parts.js";
import { attempt } from "../../ui/toast.js";
import { readUpload, UPLOAD } from "../../ui/uploads.js";
import { individualPicker } from "../compare/picker.js";
import { ownSettings } from "./own-settings.js";

/** What the server has to choose from. @typedef {{settings: Api.Settings, runs: Api.Run[]}} Offer */

const INDIVIDUAL = " individual";

/** @param {Offer} offer */
function playerMenu({ settings, runs }) {
  const commands = [...settings.engines, ...settings.files].map((name) => ({ name }));
  /** @param {string} value */
  const option = (value, text = value) =>
    h("option", { value, title: text }, shortened(text, commands, 70));
  /** @param {string} label @param {HTMLElement[]} options */
  const group = (label, options) => options.length > 0 && h("optgroup", { label }, options);
  return h(
    "select",
    {},
    option("", "Choose a player…"),
    group(
      "Built in",
      ["champion", "hand", "random"].map((name) => option(name)),
    ),
    option(UPLOAD, "Upload a weights file…"),
    runs.length > 0 && option(INDIVIDUAL, "An individual of a run…"),
    group(
      "Champions",
      runs.map(({ id, name }) => option(`run:${id}`, `Champion of run #${id}, ${name}`)),
    ),
    group(
      "Engines",
      settings.engines.map((command) => option(command)),
    ),
    group(
      "Files",
      settings.files.map((path) => option(path)),
    ),
  );
}

/**
 * @param {Offer} offer
 * @param {string | Api.Individual} first who is chosen to begin with
 * @param {() => void} remove
 */
export async function playerRow(offer, first, remove) {
  const menu = playerMenu(offer);
  const file = h("input", { type: "file", "aria-label": "Weights file" });
  const pickerPlace = h("div");
  const own = ownSettings(() => menu.value, offer.settings);
  const removeButton = button("×", remove, { class: "icon" });
  const editor = h(
    "div",
    { class: "entry" },
    h("div", { class: "players" }, menu, file, pickerPlace),
    h("div", { class: "row filters" }, own.nodes),
    removeButton,
  );
  const node = field({ key: "players", label: "Player" }, menu, editor);
  node.role = "group";
  /** Made when it is first wanted, since it has to ask the server. @type {ReturnType<typeof individualPicker> | undefined} */
  let picker;

  async function show() {
    file.hidden = menu.value !== UPLOAD;
    showPart(pickerPlace, menu.value === INDIVIDUAL);
    own.show();
    if (menu.value !== INDIVIDUAL || picker) return;
    picker = individualPicker(null, offer.runs, typeof first === "string" ? null : first);
    try {
      pickerPlace.append((await picker).node);
    } catch (error) {
      picker = undefined;
      throw error;
    }
  }
  menu.onchange = () => attempt(show);
  menu.value = typeof first === "string" ? first : INDIVIDUAL;
  await show();

  /** @param {number} index its place in the request @param {boolean} removable */
  function place(index, removable) {
    node.dataset.key = `players[${index}]`;
    node.ariaLabel = `Player ${index + 1}`;
    node.querySelector("label")?.replaceChildren(node.ariaLabel);
    removeButton.ariaLabel = `Remove player ${index + 1}`;
    removeButton.disabled = !removable;
  }

  /** @returns {Promise<string | Exclude<Api.PlayerSource, string>>} */
  async function read() {
    const key = node.dataset.key ?? "players";
    if (menu.value === "") throw new ApiError(422, "Choose a player, or remove this one.", key);
    if (menu.value === UPLOAD) {
      const { name, content } = await readUpload(file, key);
      return { name: name + own.read(key), content };
    }
    if (menu.value !== INDIVIDUAL) return menu.value + own.read(key);
    const id = (await picker)?.chosen() ?? null;
    if (id === null) throw new ApiError(422, "Choose an individual.", key);
    return `individual:${id}${own.read(key)}`;
  }

  return { node, place, read, focus: () => menu.focus() };
}
