// Any two individuals: their weights side by side.

import * as api from "../../api/routes.js";
import { navigate, numberParam, setParams } from "../../app/address.js";
import { kindOf } from "../../text/kinds.js";
import { h } from "../../ui/dom.js";
import { button, card, nothing } from "../../ui/parts.js";
import { compareHead } from "./head.js";
import { individualPicker } from "./picker.js";
import { sideBySide } from "./side-by-side.js";

/** Its run's first start, which has the same features, or else that run's champion. @param {Api.IndividualDetail} profile @param {Api.Run[]} runs */
async function counterpart({ id, run }, runs) {
  const [start] = await api.individuals(run, { role: "start" });
  if (start.id !== id) return start.id;
  return runs.find((each) => each.id === run)?.champion?.id ?? id;
}

/** Those in the address; failing that, the newest champion and its counterpart. @param {Api.Run[]} runs */
async function firstPair(runs) {
  const id = numberParam("a") ?? runs.find((run) => run.champion)?.champion?.id;
  if (id === undefined) return null;
  const a = await api.individual(id);
  return [a, await api.individual(numberParam("b") ?? (await counterpart(a, runs)))];
}

/** @type {import("../../app/router.js").Page} */
export async function individualsPage(view) {
  view.setTitle("Compare individuals");
  const runs = await api.runs();
  const pair = await firstPair(runs);
  if (!pair)
    return [
      compareHead(),
      nothing(
        "There is nobody to compare yet. ",
        h("a", { href: "/new" }, "Start a run"),
        " first.",
      ),
    ];

  const weights = sideBySide(({ run }) => kindOf(runs.find(({ id }) => id === run) ?? runs[0]));
  const comparison = h("div", { class: "stack" }, weights.nodes);
  const missing = nothing("Choose an individual on each side.");
  missing.hidden = true;
  const pickers = await Promise.all(
    pair.map((first, side) => individualPicker("AB"[side], runs, first, changed)),
  );
  /** The latest two that were both chosen. */
  let ids = pair.map(({ id }) => id);
  const play = () => navigate(`/matches/new?a=${ids[0]}&b=${ids[1]}`);
  const tools = button("Play a match", play, { class: "primary" });

  function changed() {
    const [a, b] = pickers.map(({ chosen }) => chosen());
    tools.disabled = comparison.hidden = a === null || b === null;
    missing.hidden = !comparison.hidden;
    if (a === null || b === null) return;
    ids = [a, b];
    setParams({ a, b });
    refresh();
  }

  const load = () => Promise.all(ids.map(api.individual));
  const refresh = await view.follow(load, weights.update, { on: [] });
  return [
    compareHead(),
    card(
      {
        title: "Two individuals",
        note: "From one run or from two. Give a generation to choose among its members.",
        tools,
      },
      h(
        "div",
        { class: "columns" },
        pickers.map(({ node }) => node),
      ),
    ),
    missing,
    comparison,
  ];
}
