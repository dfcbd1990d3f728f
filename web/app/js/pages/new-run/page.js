// The form for a new run. Its fields, defaults and presets all come from the server.

import * as api from "../../api/routes.js";
import { navigate, param, setParams } from "../../app/address.js";
import { autoEntry } from "../../text/automatic.js";
import { spaced } from "../../text/words.js";
import { h } from "../../ui/dom.js";
import { form } from "../../ui/form.js";
import { card, pageHead } from "../../ui/parts.js";
import { playersEditor } from "./players.js";
import { settingEditor } from "./setting.js";

/** @import { Editor } from "./setting.js" */

const BASICS = ["name", "game_type", "features", "generations", "search.depth", "seed"];
const PLAYERS = ["start", "proof.yardsticks"];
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

/** @param {Api.Config} config @param {string} key such as "search.depth" */
function lookUp(config, key) {
  /** @type {unknown} */
  let value = config;
  for (const part of key.split(".")) value = /** @type {Api.Config | undefined} */ (value)?.[part];
  return value;
}

/** The run file that the editors spell. What is left empty is left out. @param {Editor[]} editors */
function configOf(editors) {
  /** @type {Api.Config} */
  const config = {};
  for (const { key, read } of editors) {
    const value = read();
    if (value === undefined) continue;
    const path = key.split(".");
    let table = config;
    for (const part of path.slice(0, -1)) table = /** @type {Api.Config} */ (table[part] ??= {});
    table[path[path.length - 1]] = value;
  }
  return config;
}

/**
 * Marks the empty fields that the run would choose by itself. One key of a table that is
 * automatic as a whole fixes all of it, and a run that tunes an engine chooses nothing.
 * @param {Editor[]} editors @param {string[]} auto
 */
function markAutomatic(editors, auto) {
  const set = editors.filter(({ isSet }) => isSet?.()).map(({ key }) => key);
  const fixed = set.includes("engine.command") ? auto : set.map((key) => autoEntry(auto, key));
  for (const { key, showAutomatic } of editors)
    showAutomatic?.(!fixed.includes(autoEntry(auto, key)));
}

/** @param {Api.Preset[]} presets @param {Editor[]} editors */
function presetChoice(presets, editors) {
  /** A preset resets what any preset sets, and leaves the user's other entries alone. @param {Api.Preset} preset */
  function apply(preset) {
    for (const { key, write } of editors) {
      if (presets.some(({ config }) => lookUp(config, key) !== undefined))
        write(lookUp(preset.config, key));
    }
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
  return h("div", { class: "presets", role: "radiogroup", "aria-label": "Preset" }, choices);
}

/** @param {Editor[]} editors */
const grid = (editors) =>
  h(
    "div",
    { class: "fields" },
    editors.map(({ node }) => node),
  );

/** One fold for each table of the run file. @param {Editor[]} editors */
function folds(editors) {
  /** @param {Editor} editor */
  const tableOf = ({ key }) => (key.includes(".") ? key.split(".")[0] : "general");
  const present = editors.map(tableOf);
  return [...new Set([...TABLES, ...present])]
    .filter((name) => present.includes(name))
    .map((name) =>
      h(
        "details",
        {},
        h("summary", {}, spaced(name)),
        grid(editors.filter((editor) => tableOf(editor) === name)),
      ),
    );
}

/** @type {import("../../app/router.js").Page} */
export async function newRunPage(view) {
  view.setTitle("New run");
  const [settings, runs] = await Promise.all([api.settings(), api.runs()]);
  // The server works out `auto` from the keys that the form leaves out.
  const autoField = settings.fields.find(({ key }) => key === "auto");
  const auto = /** @type {string[]} */ (autoField?.default ?? []);
  const fields = settings.fields.filter((setting) => setting !== autoField);
  const editors = fields.map((setting) =>
    PLAYERS.includes(setting.key)
      ? playersEditor(setting, settings, runs)
      : settingEditor(setting, autoEntry(auto, setting.key) !== undefined),
  );
  /** @param {string[]} keys */
  const pick = (keys) => keys.flatMap((key) => editors.filter((editor) => editor.key === key));
  const others = editors.filter(({ key }) => !BASICS.includes(key) && !PLAYERS.includes(key));
  const presets = presetChoice(settings.presets, editors);
  for (const { key, write } of pick(["game_type", "features"].filter(param))) write(param(key));
  if (param("start")) pick(["start"])[0].write([param("start")]);

  const start = async () => navigate(`/runs/${(await api.createRun(configOf(editors))).id}`);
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
      folds(others),
    ),
  ];
  const node = form(start, cards, h("button", { class: "primary" }, "Start run"));
  node.className = "long-form";
  // A preset fills in its fields on "change", which comes after "input".
  node.oninput = node.onchange = () => markAutomatic(editors, auto);
  markAutomatic(editors, auto);
  return [
    pageHead("New run", "Evolve weights by self-play, then prove them on fresh games."),
    node,
  ];
}
