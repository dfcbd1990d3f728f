// The form for a new run. Its fields, defaults and presets all come from the server.

import * as api from "../../api/routes.js";
import { navigate, param, setParams } from "../../app/address.js";
import { autoEntry } from "../../text/automatic.js";
import { spaced } from "../../text/words.js";
import { bookField } from "../../ui/book-field.js";
import { h, patch } from "../../ui/dom.js";
import { form, readEach, refuse } from "../../ui/form.js";
import { card, pageHead } from "../../ui/parts.js";
import { featuresEditor } from "./features.js";
import { playersEditor } from "./players.js";
import { settingEditor } from "./setting.js";

/** @import { Editor } from "./setting.js" */

const BASICS = ["name", "game_type", "features", "generations", "search.depth", "seed"];
const PLAYERS = ["start", "proof.yardsticks"];
const BOOK = {
  key: "openings.book",
  label: "Openings book",
  help: "A book, or a plain list of game strings or of moves.",
};
/** The order of the folds. Any other table follows. */
const TABLES = [
  "general",
  "stop",
  "search",
  "network",
  "evolution",
  "fit",
  "tournament",
  "challenge",
  "proof",
];

/** @param {Record<string, unknown>} config @param {string} key such as "search.depth" */
function lookUp(config, key) {
  /** @type {unknown} */
  let value = config;
  for (const part of key.split("."))
    value = /** @type {Record<string, unknown> | undefined} */ (value)?.[part];
  return value;
}

/** The run file that the editors spell. What is empty or at fault is left out. @param {Editor[]} editors */
async function configOf(editors) {
  const { values, faults } = await readEach(editors.map(({ read }) => read));
  /** @type {Record<string, unknown>} */
  const config = {};
  for (const [index, { key }] of editors.entries()) {
    const value = values[index];
    if (value === undefined) continue;
    const path = key.split(".");
    let table = config;
    for (const part of path.slice(0, -1))
      table = /** @type {Record<string, unknown>} */ (table[part] ??= {});
    table[path[path.length - 1]] = value;
  }
  return { config, faults };
}

/**
 * Marks the empty fields that the run would choose by itself. One key of a table that is
 * automatic as a whole fixes all of it. An engine run chooses other keys, by its budget.
 * @param {Editor[]} editors @param {string[]} auto @param {string[]} ofEngineRuns
 */
function markAutomatic(editors, auto, ofEngineRuns) {
  const set = editors.filter(({ isSet }) => isSet?.()).map(({ key }) => key);
  const left = auto.filter((entry) => !set.some((key) => autoEntry(auto, key) === entry));
  const chosen = set.includes("engine.command") ? ofEngineRuns : left;
  for (const { key, showAutomatic } of editors)
    showAutomatic?.(autoEntry(chosen, key) !== undefined);
}

/** @param {Api.Preset[]} presets @param {Editor[]} editors */
function presetChoice(presets, editors) {
  const kept = h("p", { class: "notice", hidden: true });
  /** The keys that the user has typed in. @type {Set<string>} */
  const edited = new Set();
  for (const { key, node } of editors) node.addEventListener("input", () => edited.add(key));
  const varied = editors.filter(({ key }) =>
    presets.some(({ config }) => lookUp(config, key) !== undefined),
  );

  /** A preset resets what any preset sets, except the user's own entries. @param {Api.Preset} preset */
  function apply(preset) {
    const own = varied.filter(({ key, isSet }) => edited.has(key) && isSet?.());
    for (const editor of varied) {
      if (!own.includes(editor)) editor.write(lookUp(preset.config, editor.key));
    }
    kept.hidden = own.length === 0;
    patch(
      kept,
      `Your own entries stay as they are: ${own.map(({ key }) => spaced(key)).join(", ")}.`,
    );
  }
  const first = presets.find(({ name }) => name === param("preset")) ?? presets[0];
  if (first) apply(first);
  const choices = presets.map((preset) => {
    const onchange = () => {
      setParams({ preset: preset.name });
      apply(preset);
    };
    return h(
      "label",
      {},
      h("input", { type: "radio", name: "preset", checked: preset === first, onchange }),
      h("b", {}, preset.name),
      h("span", { class: "note" }, preset.description),
    );
  });
  const group = h("div", { class: "presets", role: "radiogroup", "aria-label": "Preset" }, choices);
  return h("div", { class: "stack" }, group, kept);
}

/** @param {Editor[]} editors */
const grid = (editors) =>
  h(
    "div",
    { class: "fields" },
    editors.map(({ node }) => node),
  );

/** One fold for each table of the run file. It names the entries that it hides. @param {Editor[]} editors */
function folds(editors) {
  /** @param {Editor} editor */
  const tableOf = ({ key }) => (key.includes(".") ? key.split(".")[0] : "general");
  const present = editors.map(tableOf);
  const names = [...new Set([...TABLES, ...present])].filter((name) => present.includes(name));
  return names.map((name) => {
    const inside = editors.filter((editor) => tableOf(editor) === name);
    const entries = h("small", { class: "muted" });
    const summary = h("summary", {}, h("span", {}, spaced(name)), " ", entries);
    function update() {
      const keys = inside.filter(({ isSet }) => isSet?.()).map(({ key }) => key);
      patch(entries, keys.length > 0 && `sets ${keys.join(", ")}`);
    }
    return { node: h("details", {}, summary, grid(inside)), update };
  });
}

/**
 * The settings that the address gives. A feature file has only its short name there, so its
 * contents are taken from the weights of the start.
 * @returns {Promise<Record<string, unknown>>}
 */
async function givenSettings() {
  const [start, features] = [param("start"), param("features")];
  const id = features?.includes("file-") && start?.match(/^individual:(\d+)$/)?.[1];
  return {
    game_type: param("game_type"),
    start: start && [start],
    features: id ? (await api.weightsFile(Number(id))).features : features,
  };
}

async function runForm() {
  const [settings, runs] = await Promise.all([api.settings(), api.runs()]);
  // The server works out `auto` from the keys that the form leaves out.
  const autoField = settings.fields.find(({ key }) => key === "auto");
  const auto = /** @type {string[]} */ (autoField?.default ?? []);
  const fields = settings.fields.filter((setting) => setting !== autoField);
  const ofEngineRuns = fields.filter((setting) => setting.has_engine_default).map(({ key }) => key);
  const editors = fields.map((setting) => {
    if (setting.key === "features") return featuresEditor(setting, runs);
    if (setting.key === BOOK.key) return bookField(BOOK, "Not set", settings.files);
    if (PLAYERS.includes(setting.key)) return playersEditor(setting, settings, runs);
    return settingEditor(setting, autoEntry([...auto, ...ofEngineRuns], setting.key) !== undefined);
  });
  /** @param {string[]} keys */
  const pick = (keys) => keys.flatMap((key) => editors.filter((editor) => editor.key === key));
  const others = editors.filter(({ key }) => !BASICS.includes(key) && !PLAYERS.includes(key));
  const presets = presetChoice(settings.presets, editors);
  const given = await givenSettings();
  for (const { key, write } of editors) {
    if (given[key]) write(given[key]);
  }

  const tables = folds(others);

  async function check() {
    const { config, faults } = await configOf(editors);
    await refuse(faults, () => api.checkRun(config));
  }

  async function start() {
    const { config, faults } = await configOf(editors);
    if (faults.length > 0) return check();
    const run = await api.createRun(config);
    navigate(`/runs/${run.id}`);
  }

  const cards = [
    card(
      {
        title: "Preset",
        note: "A preset fills in the settings below. Change any of them afterwards.",
      },
      presets,
    ),
    card(
      {
        title: "Basics",
        note: "Where a field says Automatic, the run chooses the value as it goes. A value that you enter holds for the whole run.",
      },
      grid(pick(BASICS)),
    ),
    card({ title: "Players" }, grid(pick(PLAYERS))),
    card(
      {
        title: "More settings",
        note: "An empty field is automatic, or takes the default that it shows.",
      },
      tables.map(({ node }) => node),
    ),
  ];
  const node = form(start, cards, h("button", { class: "primary" }, "Start run"), check);
  node.className = "long-form";

  function update() {
    markAutomatic(editors, auto, ofEngineRuns);
    for (const table of tables) table.update();
  }
  // A preset fills in its fields on "change", which comes after "input".
  node.oninput = node.onchange = update;
  update();
  return node;
}

/** @type {import("../../app/router.js").Page} */
export async function newRunPage(view) {
  view.setTitle("New run");
  return [
    pageHead("New run", "Evolve weights by self-play, then prove them on fresh games."),
    await view.keep("form", runForm),
  ];
}
