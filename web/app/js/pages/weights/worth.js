// What each of a run's features is worth, and the best few of them.

import { ApiError } from "../../api/http.js";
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

/** @param {number | null} value */
const share = (value) => (value === null ? DASH : `${hundredths(value)}%`);

/**
 * A share of the variance, whose interval has two more columns in the file.
 * @template R @param {string} label @param {string} help @param {(row: R) => Api.Explained} of @returns {Column<R>[]}
 */
function gainColumns(label, help, of) {
  const key = `${label.toLowerCase().replaceAll(" ", "_")}_percent`;
  return [
    {
      label,
      key,
      help,
      value: (row) => of(row).percent,
      format: share,
      show: (row) => [
        share(of(row).percent),
        h("small", {}, ` ± ${hundredths(of(row).high - of(row).percent)}`),
      ],
    },
    { label: `${key}_low`, value: (row) => of(row).low, kind: "csv" },
    { label: `${key}_high`, value: (row) => of(row).high, kind: "csv" },
  ];
}

/** @type {Column<Api.SelectedFeature>[]} */
const STEP_COLUMNS = [
  {
    label: "Feature",
    kind: "prose",
    value: (step) => step.name,
    show: (step) => [step.name, h("small", { class: "under" }, capital(step.meaning))],
  },
  ...gainColumns(
    "Added gain",
    "What it adds to the features above it",
    (/** @type {Api.SelectedFeature} */ step) => step.gain,
  ),
  ...gainColumns(
    "Total",
    "What it and those above it explain",
    (/** @type {Api.SelectedFeature} */ step) => step.total,
  ),
];

/**
 * One measurement. A match belongs to the fits that played it, and to no later ones.
 * @typedef {object} Report
 * @property {Api.Worth} worth
 * @property {Map<string, Api.MatchSummary | null>} matches by candidate; null while it is being started
 */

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

/** @param {Report} report @param {(candidate: Api.CandidateWithFits) => Promise<void>} play @returns {Column<Api.CandidateWithFits>[]} */
function candidateColumns({ matches }, play) {
  /** @param {Api.CandidateWithFits} candidate */
  function resultOf({ name }) {
    const match = matches.get(name);
    return match?.games ? match : null;
  }

  /** @param {Api.CandidateWithFits} candidate */
  function eloCell(candidate) {
    const match = matches.get(candidate.name);
    if (match === null) return "Starting";
    if (!match) return button("Play", () => attempt(() => play(candidate)), { class: "small" });
    const result = match.games ? [eloText(match), `, ${counted(match.games, "game")}`] : "Starting";
    return h("a", { href: `/matches/${match.id}` }, result);
  }

  return [
    { label: "Candidate", value: (row) => row.name },
    { label: "Features", value: (row) => row.features, format: count },
    ...gainColumns(
      "Gain in fit",
      "What it adds to the base",
      (/** @type {Api.CandidateWithFits} */ row) => row.gain,
    ),
    ...gainColumns(
      "Unique gain",
      "What it adds to all the others",
      (/** @type {Api.CandidateWithFits} */ row) => row.unique_gain,
    ),
    {
      label: "Time",
      key: "time_percent",
      help: "How much longer it takes to score a position",
      value: (row) => row.cost_percent,
      format: (percent) => `${elo(percent)}%`,
    },
    {
      label: "Elo at equal time",
      value: (row) => resultOf(row)?.elo ?? null,
      format: elo,
      show: eloCell,
    },
    { label: "Elo low", value: (row) => resultOf(row)?.elo_low ?? null, kind: "csv" },
    { label: "Elo high", value: (row) => resultOf(row)?.elo_high ?? null, kind: "csv" },
    { label: "Games", value: (row) => resultOf(row)?.games ?? null, kind: "csv" },
    { label: "Search", value: (row) => resultOf(row)?.search ?? null, kind: "csv" },
  ];
}

/** Reads a report's matches again, and forgets those that have been deleted. @param {Report} report */
async function reread({ matches }) {
  for (const [name, match] of matches) {
    try {
      if (match) matches.set(name, await api.match(match.id));
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
      matches.delete(name);
    }
  }
}

/** @param {number} runId @param {Report} report */
function reportView(runId, report) {
  const { worth, matches } = report;
  const { games, base, selection, selection_file } = worth;
  const best = `best ${counted(selection.steps.length, "feature")}`;
  const columns = candidateColumns(report, play);
  const candidates = table({ name: "worth", columns, empty: "", fold: 10 });
  const steps = table({ name: "selection", file: () => best, columns: STEP_COLUMNS, empty: "" });
  const update = () => candidates.update(worth.candidates);

  /** @param {Api.CandidateWithFits} candidate */
  async function play(candidate) {
    if (matches.has(candidate.name)) return;
    matches.set(candidate.name, null);
    update();
    try {
      const run = await api.run(runId);
      const players = [
        player(run, worth, "with", candidate.with),
        player(run, worth, "without", candidate.without),
      ];
      const name = `Worth of ${candidate.name} in run ${runId}`;
      const match = await api.startMatch({ ...MATCH, name, players, game_type: run.game_type });
      matches.set(candidate.name, match);
    } catch (error) {
      matches.delete(candidate.name);
      throw error;
    } finally {
      update();
    }
  }

  const save = () => downloadBlob(best, "toml", new Blob([selection_file]));
  steps.update(selection.steps);
  update();
  const nodes = [
    h(
      "p",
      {},
      `Each candidate is added to ${base ?? "all the others"}, over ${counted(games, "game")}. Play starts a match of its two fits.`,
    ),
    candidates.node,
    h(
      "div",
      { class: "row spread" },
      h("h3", {}, `The ${best}`),
      button("Download feature file", save, { class: "small" }),
    ),
    h("p", {}, `All the features together explain ${share(selection.whole.percent)}.`),
    steps.node,
  ];
  return { report, nodes, update };
}

/** Back brings the same report again. @param {import("../../app/view.js").View} view */
export async function worthCard(view) {
  const kept = await view.keep("worth", () => measuringCard(view.id));
  await view.follow(kept.reread, kept.update, { on: ["match"] });
  return kept.node;
}

/** @param {number} runId */
function measuringCard(runId) {
  const body = h("div", { class: "stack" });
  const size = h("input", { type: "number", min: 1, max: 200, value: 15, required: true });
  const start = button("Measure", measure, { class: "small" });
  /** @type {ReturnType<typeof reportView> | undefined} */
  let shown;

  async function measure() {
    if (!size.reportValidity()) return;
    start.disabled = true;
    body.replaceChildren(nothing("Fitting. This takes some seconds."));
    try {
      const worth = await api.worth(runId, size.valueAsNumber);
      shown = reportView(runId, { worth, matches: new Map() });
      body.replaceChildren(...shown.nodes);
    } catch (error) {
      body.replaceChildren(nothing(capital(messageOf(error))));
    } finally {
      start.disabled = false;
    }
  }

  const tools = [labelled("Features to select", size), start];
  return {
    node: card({ title: "What features are worth", note: NOTE, tools }, body),
    reread: async () => shown && reread(shown.report),
    update: () => shown?.update(),
  };
}
