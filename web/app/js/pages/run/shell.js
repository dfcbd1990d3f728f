// What all of a run's pages share: its name, state, controls and tabs.

import * as api from "../../api/routes.js";
import { RUN_EVENTS } from "../../app/view.js";
import { kindOf, kindWords } from "../../text/kinds.js";
import { amount, bytes, count, duration } from "../../text/numbers.js";
import { capital } from "../../text/words.js";
import { h, patch } from "../../ui/dom.js";
import { badge, facts, meter, pageHead, tabs, warnings } from "../../ui/parts.js";
import { runActions } from "./actions.js";
import { measuringContests, measuringNotice } from "./measuring.js";

const TABS = ["Progress", "Standings", "Weights", "Games", "Openings", "Log", "Config"];

/** @type {Record<string, string>} */
const ACTIVITIES = {
  preparing: "trying its engines and building its book",
  tournament: "playing a tournament",
  challenge: "testing a challenger",
  proof: "measuring the champion",
  ladder: "rating the champion against an earlier one",
  final: "taking the final measure",
  match: "playing a match",
};

/** The estimate leaves out the last challenge and proof. @param {number | null} seconds */
export const timeLeft = (seconds) =>
  seconds !== null && seconds < 1 ? "Finishing" : duration(seconds);

/** @param {Api.Run} run */
export function runProgress({ generation, generations, progress }) {
  return h(
    "span",
    { class: "run-progress" },
    h(
      "span",
      {},
      count(generation),
      generations !== null && h("span", { class: "muted" }, ` of ${count(generations)}`),
    ),
    progress !== null && meter(progress, "Progress"),
  );
}

/** @param {Api.Run} run @param {() => void} reread */
function summary(run, reread) {
  const { disk } = run;
  const running = run.state === "running";
  const finished = run.state === "finished";
  const doing =
    running && run.activity !== null && capital(ACTIVITIES[run.activity] ?? run.activity);
  const about = [
    `Run #${run.id}`,
    run.game_type,
    kindWords(run),
    `share ${run.share}`,
    finished && run.message,
  ];
  const figures = facts([
    ["Generation", runProgress(run)],
    ["Time left", run.seconds_left !== null && timeLeft(run.seconds_left)],
    ["Games", count(run.games)],
    ["Games a second", running && amount(run.games_per_second)],
    ["Running time", duration(run.elapsed_seconds)],
    ["CPU time", duration(run.cpu_seconds)],
    ["Disk", bytes(disk.used_bytes)],
    ["Disk at its limit", disk.expected_bytes !== null && `about ${bytes(disk.expected_bytes)}`],
    [
      "Forfeits",
      run.forfeits > 0 && h("a", { href: `/runs/${run.id}/log?kind=fault` }, count(run.forfeits)),
    ],
    ["Now", doing],
  ]);
  return [
    pageHead(
      [h("span", {}, run.name), " ", badge(run.state)],
      about.filter(Boolean).join(" · "),
      runActions(run, reread),
    ),
    figures,
    !finished && run.message && h("p", { class: "notice", "data-state": run.state }, run.message),
    warnings(disk.warning ? [disk.warning, ...run.warnings] : run.warnings),
  ];
}

/**
 * @param {import("../../app/view.js").View} view
 * @param {string} tab
 * @param {(run: Api.Run) => void} [changed] called with each reading of the run
 */
export async function runShell(view, tab, changed) {
  const head = h("div", { class: "run-head" });
  /** @param {string} name */
  const labelOf = (name) => (name === "Weights" ? valuesTab : name);
  let valuesTab = "Weights";

  async function load() {
    const run = await api.run(view.id);
    return { run, measuring: await measuringContests(run) };
  }

  /** @param {Awaited<ReturnType<typeof load>>} loaded */
  const draw = ({ run, measuring }) => {
    valuesTab = kindOf(run).tab;
    view.setTitle(`${run.name} · ${labelOf(tab)}`);
    patch(
      head,
      summary(run, () => reread()),
      measuringNotice(run, measuring),
    );
    changed?.(run);
  };
  const reread = await view.follow(load, draw, { on: RUN_EVENTS, run: view.id });
  const base = `/runs/${view.id}`;
  return h(
    "div",
    {},
    head,
    tabs(
      "This run",
      TABS.map((name, i) => [i ? `${base}/${name.toLowerCase()}` : base, labelOf(name)]),
    ),
  );
}
