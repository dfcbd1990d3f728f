// What each of a run's features is worth, and the best few of them.

import * as api from "../../api/routes.js";
import { count, counted, DASH, elo } from "../../text/numbers.js";
import { capital, messageOf } from "../../text/words.js";
import { labelled } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { downloadBlob } from "../../ui/files.js";
import { button, card, eloText, nothing } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { attempt } from "../../ui/toast.js";

/** @template R @typedef {import("../../ui/table.js").Column<R>} Column */

const MATCH = { pairs: 200, search: { time: 0.004 } };
const NOTE =
  "Linear weights are fitted to the run's newest games with and without each feature. Gains are in percent of the variance of the outcomes, in games that the fits did not see, with 95% intervals.";

/** @param {number | null} value */
const hundredths = (value) => (value === null ? DASH : value.toFixed(2).replace("-", "−"));

/** @template R @param {string} label @param {string} help @param {(row: R) => Api.Explained} of @returns {Column<R>} */
const gainColumn = (label, help, of) => ({
  label,
  help,
  value: (row) => of(row).percent,
  format: hundredths,
  show: (row) => [
    hundredths(of(row).percent),
    h("small", {}, ` ± ${hundredths(of(row).high - of(row).percent)}`),
  ],
});

/** @type {Column<Api.SelectedFeature>[]} */
const STEP_COLUMNS = [
  {
    label: "Feature",
    kind: "prose",
    value: (step) => step.name,
    show: (step) => [step.name, h("small", { class: "under" }, capital(step.meaning))],
  },
  gainColumn("Added gain", "What it adds to the features above it", (step) => step.gain),
  { label: "Total", value: (step) => step.total.percent, format: hundredths },
];

/** One of a candidate's two fits, as a player. @param {Api.Run} run @param {Api.Worth} worth @param {string} name @param {number[][]} fit */
function player(run, worth, name, fit) {
  const entries = fit.map(([start, end], index) => [worth.feature_names[index], { start, end }]);
  const weights = Object.fromEntries(entries);
  const content = JSON.stringify({
    features: worth.feature_set,
    game_type: run.game_type,
    weights,
  });
  return { name: `${name}.json`, content };
}

/** @param {import("../../app/view.js").View} view */
export function worthCard(view) {
  const body = h("div", { class: "stack" });
  const size = h("input", { type: "number", min: 1, max: 200, value: 15, required: true });
  const start = button("Measure", measure, { class: "small" });
  /** @type {Api.MatchSummary[]} */
  let matches = [];
  /** @type {Api.Worth | null} */
  let worth = null;
  /** @type {Promise<() => void> | null} */
  let following = null;

  /** @param {Api.CandidateWithFits} candidate */
  const matchName = (candidate) => `Worth of ${candidate.name} in run ${view.id}`;
  /** @param {Api.CandidateWithFits} candidate */
  const matchOf = (candidate) => matches.find(({ name }) => name === matchName(candidate));

  /** @type {Column<Api.CandidateWithFits>[]} */
  const columns = [
    { label: "Candidate", value: (row) => row.name },
    { label: "Features", value: (row) => row.features, format: count },
    gainColumn("Gain in fit", "What it adds to the base", (row) => row.gain),
    gainColumn("Unique gain", "What it adds to all the others", (row) => row.unique_gain),
    {
      label: "Time",
      help: "How much longer it takes to score a position",
      value: (row) => row.cost_percent,
      format: (percent) => `${elo(percent)}%`,
    },
    {
      label: "Elo at equal time",
      value: (row) => (matchOf(row)?.games ? (matchOf(row)?.elo ?? null) : null),
      format: elo,
      show: eloCell,
    },
  ];
  const candidates = table({ name: "worth", columns, empty: "", fold: 10 });
  const steps = table({ name: "selection", columns: STEP_COLUMNS, empty: "" });

  /** @param {Api.CandidateWithFits} candidate */
  function eloCell(candidate) {
    const match = matchOf(candidate);
    if (!match) return button("Play", () => attempt(() => play(candidate)), { class: "small" });
    const result = match.games ? [eloText(match), `, ${counted(match.games, "game")}`] : "Starting";
    return h("a", { href: `/matches/${match.id}` }, result);
  }

  /** @param {Api.CandidateWithFits} candidate */
  async function play(candidate) {
    if (!worth) return;
    const run = await api.run(view.id);
    const players = [
      player(run, worth, "with", candidate.with),
      player(run, worth, "without", candidate.without),
    ];
    const name = matchName(candidate);
    await api.startMatch({ ...MATCH, name, players, game_type: run.game_type });
    (await following)?.();
  }

  /** @param {Api.Worth} measured */
  function draw({ games, base, selection, selection_file }) {
    const save = () => downloadBlob("best", "toml", new Blob([selection_file]));
    const best = `The best ${counted(selection.steps.length, "feature")}`;
    body.replaceChildren(
      h(
        "p",
        {},
        `Each candidate is added to ${base ?? "all the others"}, over ${counted(games, "game")}. Play starts a match of its two fits.`,
      ),
      candidates.node,
      h(
        "div",
        { class: "row spread" },
        h("h3", {}, best),
        button("Download feature file", save, { class: "small" }),
      ),
      h("p", {}, `All the features together explain ${hundredths(selection.whole.percent)}.`),
      steps.node,
    );
    steps.update(selection.steps);
  }

  async function measure() {
    if (!size.reportValidity()) return;
    start.disabled = true;
    body.replaceChildren(nothing("Fitting. This takes some seconds."));
    try {
      worth = await api.worth(view.id, size.valueAsNumber);
      following ??= view.follow(
        () => api.matches({}, 5),
        ({ rows }) => {
          matches = rows;
          candidates.update(worth?.candidates ?? []);
        },
        { on: ["match"] },
      );
      await following;
      candidates.update(worth.candidates);
      draw(worth);
    } catch (error) {
      body.replaceChildren(nothing(capital(messageOf(error))));
    } finally {
      start.disabled = false;
    }
  }

  const tools = [labelled("Features to select", size), start];
  return card({ title: "What features are worth", note: NOTE, tools }, body);
}
