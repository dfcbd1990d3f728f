// Sets, changes or lifts what ends a run, and what it keeps on disk.

import * as api from "../../api/routes.js";
import { amount, count } from "../../text/numbers.js";
import { dialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { field } from "../../ui/form.js";
import { control } from "../../ui/steering.js";

/**
 * @param {{key: string, label: string, help: string}} about
 * @param {number | null | undefined} value @param {import("../../ui/dom.js").Attributes} range
 */
function optionalNumber(about, value, range) {
  const input = h("input", { type: "number", value, placeholder: "No limit", ...range });
  return { node: field(about, input), read: () => (input.value ? input.valueAsNumber : null) };
}

/** @param {Api.Run} run */
function fieldsOf(run) {
  /** @param {Api.RunLimit["key"]} key */
  const limit = (key) => run.limits.find((each) => each.key === key)?.limit;
  const minutes = `It has run for ${amount(run.elapsed_seconds / 60)} minutes.`;
  const gain = "It ends once a doubling of its work surely gains less.";
  const plateau = "It ends when a challenge fails after so many.";
  const kept = "Older games keep only their results, unless a fit needs them. That saves disk.";
  return {
    minutes: optionalNumber(
      { key: "stop.minutes", label: "Minutes in all", help: minutes },
      limit("minutes"),
      { min: 0.001, max: 1e6, step: "any" },
    ),
    games: optionalNumber(
      { key: "stop.games", label: "Games in all", help: `It has played ${count(run.games)}.` },
      limit("games"),
      { min: 1, max: 1e12 },
    ),
    generations: optionalNumber(
      {
        key: "generations",
        label: "Generations in all",
        help: `It has had ${count(run.generation)}.`,
      },
      limit("generations"),
      { min: 1, max: 1e6 },
    ),
    gain: optionalNumber(
      { key: "stop.gain", label: "Least gain, in Elo", help: gain },
      limit("gain"),
      { min: 5, max: 1000, step: "any" },
    ),
    plateau: optionalNumber(
      { key: "stop.plateau", label: "Generations without a new champion", help: plateau },
      limit("plateau"),
      { min: 1, max: 1e6 },
    ),
    keep_moves: optionalNumber(
      { key: "keep_moves", label: "Generations that keep their moves", help: kept },
      run.config.keep_moves,
      { min: 0, max: 1e6 },
    ),
  };
}

/** @param {Api.Run} run */
function editLimits(run) {
  const fields = fieldsOf(run);

  function save() {
    const entries = Object.entries(fields).map(([key, { read }]) => [key, read()]);
    const { generations, keep_moves, ...stop } = Object.fromEntries(entries);
    return api.changeRun(run.id, {
      stop,
      generations,
      without_generations: generations === null,
      keep_moves,
      keep_all_moves: keep_moves === null,
    });
  }

  const note =
    run.state === "finished"
      ? "With a later end it carries on from where it ended."
      : "It ends at the first of its limits that it reaches, with a final measure of its champion.";
  const nodes = Object.values(fields).map(({ node }) => node);
  dialog({ title: "Limits of this run", note, action: "Save" }, nodes, save);
}

/** @param {Api.Run} run */
export const limitsControl = (run) =>
  control(run.limits.length === 0 ? "Set a limit" : "Limits", () => editLimits(run));
