// The editor for a list of players: built-in ones, other runs' champions and uploaded files.

import { ApiError } from "../../api/http.js";
import { readyEngines } from "../../text/players.js";
import { setOptions } from "../../ui/controls.js";
import { h, patch } from "../../ui/dom.js";
import { field } from "../../ui/form.js";
import { button } from "../../ui/parts.js";
import { attempt } from "../../ui/toast.js";
import { readText } from "../../ui/uploads.js";

/** @typedef {string | {name: string, content: string}} Player */

/**
 * @param {Api.Field} setting @param {Api.Settings} settings @param {Api.Run[]} runs
 * @returns {import("./setting.js").Editor}
 */
export function playersEditor({ key, default: initial }, settings, runs) {
  const starts = key === "start";
  const label = starts ? "Starting weights" : "Yardsticks";
  const help = starts
    ? "The first generation grows from these. champion is the best that hivetune ships for the chosen features. Upload JSON, CSV, or Mzinga's XML."
    : "The fixed opponents that each champion is measured against. hand is the built-in guess, and champion the strongest player that hivetune ships.";
  const names = [
    "hand",
    "champion",
    ...(starts ? [] : ["random", ...readyEngines(settings)]),
    ...settings.files,
  ];
  /** @type {[string, string][]} */
  const known = names.map((name) => [name, name]);
  for (const run of runs) known.push([`run:${run.id}`, `Run #${run.id}, ${run.name}`]);

  const chips = h("div", { class: "chips" });
  const menu = h("select");
  const upload = h("input", { type: "file", multiple: true, hidden: true });
  /** @type {Player[]} */
  let players = [];
  /** The first addition replaces the default start, as someone who brings weights expects. */
  let untouched = starts;

  /** @param {Player[]} added */
  const joined = (added) => [...new Set([...(untouched ? [] : players), ...added])];
  /** What the menu shows counts, whether or not Add has been pressed. */
  const chosen = () => (menu.value ? joined([menu.value]) : players);

  function draw() {
    const chip = (/** @type {Player} */ player) => {
      const name = typeof player === "string" ? player : player.name;
      const remove = () => set(chosen().filter((other) => other !== player));
      return h(
        "span",
        { class: "chip" },
        name,
        button("×", remove, { "aria-label": `Remove ${name}` }),
      );
    };
    patch(chips, chosen().map(chip));
  }

  /** @param {Player[]} list */
  function set(list) {
    players = list;
    untouched = false;
    menu.value = "";
    draw();
    chips.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {Player[]} added */
  const add = (added) => set(joined(menu.value ? [menu.value, ...added] : added));

  /** @param {File} file */
  const load = async (file) => ({ name: file.name, content: await readText(file) });
  upload.onchange = async () => {
    await attempt(() => Promise.all([...(upload.files ?? [])].map(load)).then(add));
    upload.value = "";
  };
  setOptions(menu, [["", "Choose another…"], ...known], "");
  menu.onchange = draw;
  const tools = h(
    "div",
    { class: "row" },
    menu,
    button("Add", () => menu.value && add([])),
    button("Upload…", () => upload.click()),
    upload,
  );

  /** @param {unknown} value */
  function write(value) {
    set(/** @type {Player[]} */ (value ?? initial ?? []));
    untouched = starts && value === undefined;
  }
  write(undefined);

  function read() {
    const list = chosen();
    if (list.length === 0) throw new ApiError(422, "Add at least one player.", key);
    return JSON.stringify(list) === JSON.stringify(initial) ? undefined : list;
  }

  return {
    key,
    node: field({ key, label, help }, menu, h("div", { class: "players" }, chips, tools)),
    read,
    write,
  };
}
