// Gives a run more of what limits it.

import { ApiError } from "../../api/http.js";
import * as api from "../../api/routes.js";
import { amount } from "../../text/numbers.js";
import { dialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { field } from "../../ui/form.js";
import { control } from "../../ui/steering.js";

/** @type {Record<string, {label: string, unit: string}>} */
const WORDS = {
  generations: { label: "More generations", unit: "generations" },
  minutes: { label: "More minutes", unit: "minutes" },
  games: { label: "More games", unit: "games" },
  plateau: { label: "More generations without a new champion", unit: "generations" },
};

/** A least gain is no amount to add to. @param {Api.Run} run */
const budgetsOf = ({ limits }) => limits.filter(({ key }) => key in WORDS);

/** @param {Api.RunLimit} limit @param {number | null} suggestion */
function limitField({ key, limit, used, reached }, suggestion) {
  const { label, unit } = WORDS[key];
  const ifEmpty = reached ? "this limit is lifted" : "it stays";
  const help = `It has used ${amount(used)} of ${amount(limit)} ${unit}. If you leave this empty, ${ifEmpty}.`;
  const range = key === "minutes" ? { min: 0.001, step: "any" } : { min: 1 };
  const input = h("input", { type: "number", value: suggestion, max: 1e12, ...range });
  return { key, input, node: field({ key, label, help }, input) };
}

/** @param {Api.Run} run */
function extend(run) {
  const { id, state } = run;
  const limits = budgetsOf(run);
  // As much again of each limit that holds the run back, or else of its first.
  const isHeldBack = limits.some(({ reached }) => reached);
  const fields = limits.map((limit, i) =>
    limitField(limit, (isHeldBack ? limit.reached : i === 0) ? limit.limit : null),
  );
  const note = [
    state === "finished"
      ? "It carries on from where it ended, until the first of its limits."
      : "It ends at the first of its limits that it reaches.",
    run.limits.some(({ key, reached }) => key === "gain" && reached) && "Its least gain is lifted.",
  ]
    .filter(Boolean)
    .join(" ");

  async function submit() {
    const filled = fields.filter(({ input }) => input.value !== "");
    if (filled.length === 0) throw new ApiError(422, "Say how much to add.", fields[0].key);
    const more = filled.map(({ key, input }) => [key, input.valueAsNumber]);
    await api.actOnRun(id, "extend", Object.fromEntries(more));
  }

  const nodes = fields.map(({ node }) => node);
  dialog({ title: "Extend this run", note, action: "Extend" }, nodes, submit);
}

/** A run with no limit goes on until it is stopped. @param {Api.Run} run */
export const extendControl = (run) =>
  control("Extend", () => extend(run), { hidden: budgetsOf(run).length === 0 });
