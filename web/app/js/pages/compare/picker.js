// Chooses any individual of any run.

import * as api from "../../api/routes.js";
import { labelled, setOptions } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { attempt } from "../../ui/toast.js";

/** @import { Option } from "../../ui/controls.js" */

/** A run's champions, newest first, and the players it was given. @param {number} run @returns {Promise<Option[]>} */
async function notables(run) {
  const [champions, given] = await Promise.all([
    api.individuals(run, { champion: "true" }),
    api.individuals(run, { generation: 0 }),
  ]);
  /** @type {Map<number, string>} */
  const names = new Map();
  champions
    .toReversed()
    .forEach(({ id, name }, i) => names.set(id, `${name} (${i ? "past " : ""}champion)`));
  for (const { id, name, role } of given)
    names.set(id, role === "hand" ? name : `${name} (${role})`);
  return [...names];
}

/**
 * @param {string | null} legend
 * @param {Api.Run[]} runs
 * @param {Api.Individual | null} first who is chosen to begin with, if not the newest champion
 * @param {() => void} [changed] called whenever `chosen` may give another answer
 */
export async function individualPicker(legend, runs, first, changed) {
  const [run, who] = [h("select"), h("select")];
  const generation = h("input", { type: "number", min: 0, max: 1e9, placeholder: "Champions" });
  setOptions(
    run,
    runs.map(({ id, name }) => [id, `#${id} ${name}`]),
    first?.run ?? null,
  );
  let latest = 0;
  /** Whether the menu of individuals belongs to the run and the generation that show. */
  let isCurrent = true;

  /** @returns {Promise<Option[]>} */
  async function candidates() {
    if (generation.value === "") return notables(Number(run.value));
    const members = await api.individuals(Number(run.value), {
      generation: generation.valueAsNumber,
    });
    return members.map(({ id, name, rank }) => [id, rank ? `${name} (rank ${rank})` : name]);
  }

  async function narrow() {
    const request = ++latest;
    isCurrent = false;
    changed?.();
    if (!generation.reportValidity()) return;
    const options = await candidates();
    if (request !== latest) return;
    setOptions(who, options.length ? options : [["", "Nobody in that generation"]], null);
    isCurrent = true;
    changed?.();
  }

  const options = await candidates();
  if (first && !options.some(([id]) => id === first.id)) options.unshift([first.id, first.name]);
  setOptions(who, options, first?.id ?? null);
  run.onchange = generation.onchange = () => attempt(narrow);
  who.onchange = () => changed?.();
  const node = h(
    "fieldset",
    { class: "row filters" },
    legend && h("legend", {}, legend),
    labelled("Run", run),
    labelled("Generation", generation),
    labelled("Individual", who),
  );
  return { node, chosen: () => (isCurrent && who.value ? Number(who.value) : null) };
}
