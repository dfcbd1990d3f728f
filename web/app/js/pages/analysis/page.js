// Takes a game, pasted, uploaded or stored, and shows its analysis.

import * as api from "../../api/routes.js";
import { numberParam } from "../../app/address.js";
import { kindOf } from "../../text/kinds.js";
import { setOptions } from "../../ui/controls.js";
import { h, patch } from "../../ui/dom.js";
import { field, form, numberField } from "../../ui/form.js";
import { card, nothing, pageHead } from "../../ui/parts.js";
import { attempt } from "../../ui/toast.js";
import { readText } from "../../ui/uploads.js";
import { analysisView } from "./result.js";

/** @type {[number, string][]} */
const EFFORTS = [
  [2_000, "Quick: 2,000 nodes a move"],
  [20_000, "Normal: 20,000 nodes a move"],
  [200_000, "Deep: 200,000 nodes a move"],
];

/** The built-in champion, and that of each run that has weights. @param {Api.Run[]} runs @returns {[number | string, string][]} */
function judges(runs) {
  /** @type {[number | string, string][]} */
  const options = [["", "The built-in champion"]];
  for (const run of runs) {
    if (run.champion && kindOf(run).hasModels)
      options.push([run.champion.id, `The champion of run #${run.id}, ${run.name}`]);
  }
  return options;
}

/** @type {import("../../app/router.js").Page} */
export async function analysisPage(view) {
  view.setTitle("Analysis");
  const storedId = numberParam("game");
  const [runs, stored] = await Promise.all([api.runs(), storedId ? api.game(storedId) : null]);

  const record = h("textarea", { rows: 4, required: true, spellcheck: "false" });
  record.value = stored?.game ?? "";
  const file = h("input", { type: "file" });
  file.onchange = () =>
    attempt(async () => {
      const [chosen] = file.files ?? [];
      if (chosen) record.value = await readText(chosen);
    });
  const number = numberField({ key: "game", label: "Game number" }, 1);
  const [judge, effort] = [h("select"), h("select")];
  setOptions(judge, judges(runs), "");
  setOptions(effort, EFFORTS, 20_000);

  const result = h("div", { class: "stack" });
  /** Ends the keys and timers of the analysis that is shown. */
  let shown = new AbortController();

  async function analyse() {
    shown.abort();
    shown = new AbortController();
    const signal = AbortSignal.any([view.signal, shown.signal]);
    result.replaceChildren(nothing("Analysing…"));
    try {
      const request = {
        record: record.value,
        game: number.value(),
        by: judge.value ? Number(judge.value) : null,
        nodes: Number(effort.value),
      };
      const analysis = await api.analyse(request, signal);
      const isStored = stored && record.value === stored.game;
      const names = {
        white: { name: isStored ? stored.white.name : (analysis.white ?? "") },
        black: { name: isStored ? stored.black.name : (analysis.black ?? "") },
      };
      patch(result, analysisView(signal, analysis, names, request.game));
      result.scrollIntoView();
    } catch (error) {
      result.replaceChildren();
      throw error;
    }
  }

  const help = "Boardspace SGF, Hive PGN, a UHP game string or a list of moves.";
  const entry = form(
    analyse,
    [
      field({ key: "record", label: "Game", help }, record),
      h(
        "div",
        { class: "fields" },
        field({ key: "file", label: "Or read it from a file" }, file),
        number.node,
        field({ key: "by", label: "Judged by" }, judge),
        field({ key: "nodes", label: "Search" }, effort),
      ),
    ],
    h("button", { class: "primary" }, "Analyse"),
  );
  // A form can be sent only once it is in the document.
  if (stored?.game) requestAnimationFrame(() => entry.requestSubmit());
  return [
    pageHead("Analysis", "Where a game was won and lost. Nothing is stored."),
    card({ title: "The game" }, entry),
    result,
  ];
}
