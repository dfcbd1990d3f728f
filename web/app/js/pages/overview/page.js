// The front page: every run, and who is playing its games.

import * as api from "../../api/routes.js";
import { RUN_EVENTS } from "../../app/view.js";
import { tileIcon } from "../../board/board.js";
import { sparkline } from "../../charts/small.js";
import { kindWords } from "../../text/kinds.js";
import { amount, count, counted } from "../../text/numbers.js";
import { capital, trendWords } from "../../text/words.js";
import { gainColumns, proofColumns } from "../../ui/columns.js";
import { h, patch } from "../../ui/dom.js";
import { badge, card, linkButton, pageHead } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { runProgress, timeLeft } from "../run/shell.js";
import { workersCard } from "./workers.js";

/** @param {Api.Run} run */
function outlook(run) {
  const { state, advice } = run.trend;
  const trend = h("small", { class: "under", "data-trend": state }, trendWords(run));
  if (!advice) return [trend];
  const link = h("a", { href: `/runs/${run.id}`, title: advice }, "See what to try next");
  return [trend, h("small", { class: "under" }, link)];
}

/** @type {import("../../ui/table.js").Column<Api.Run>[]} */
const COLUMNS = [
  {
    label: "Run",
    value: (run) => run.name,
    kind: "prose",
    show: (run) => [
      h("a", { class: "run-name", href: `/runs/${run.id}` }, run.name),
      h("small", { class: "under" }, `#${run.id} · ${run.game_type} · ${kindWords(run)}`),
      run.warnings.length > 0 &&
        h(
          "small",
          { class: "under warning brief", title: run.warnings.join("\n") },
          capital(run.warnings[0]),
        ),
    ],
  },
  {
    label: "State",
    value: (run) => run.state,
    show: (run) => h("span", { title: run.message }, badge(run.state)),
  },
  ...gainColumns(outlook),
  ...proofColumns,
  {
    label: "Population",
    key: "population_elo",
    value: (run) => run.sparkline.at(-1)?.[1] ?? null,
    show: (run) => sparkline(run.sparkline, "The population's mean Elo by generation"),
  },
  { label: "Generation", value: (run) => run.generation, show: runProgress },
  { label: "Time left", key: "seconds_left", value: (run) => run.seconds_left, format: timeLeft },
  { label: "Games", value: (run) => run.games, format: count },
  {
    label: "Games/s",
    key: "games_per_second",
    value: (run) => (run.state === "running" ? run.games_per_second : null),
    format: amount,
  },
];

function welcome() {
  return h(
    "section",
    { class: "card blank" },
    h("div", { class: "parade" }, ["wQ", "bA", "wG", "bS", "wB", "bM", "wL", "bP"].map(tileIcon)),
    h("h2", {}, "No runs yet"),
    h(
      "p",
      {},
      "A run evolves the weights of a Hive evaluator by self-play, then measures its champion on fresh games. The defaults are a good place to begin.",
    ),
    linkButton("Start your first run", "/new", "primary"),
    h(
      "p",
      { class: "note" },
      "A script can start one too, with ",
      h("code", {}, "POST /api/runs"),
      ".",
    ),
  );
}

/** @type {import("../../app/router.js").Page} */
export async function overviewPage(view) {
  view.setTitle("Runs");
  const runs = table({ name: "runs", columns: COLUMNS, empty: "", fold: 30 });
  const [list, blank, summary] = [card({ title: "All runs" }, runs.node), welcome(), h("span")];
  list.classList.add("runs");

  /** @param {Api.Run[]} rows */
  function draw(rows) {
    const running = rows.filter((run) => run.state === "running").length;
    list.hidden = rows.length === 0;
    blank.hidden = !list.hidden;
    patch(
      summary,
      rows.length > 0 && `${counted(rows.length, "run")}, ${running || "none"} running`,
    );
    runs.update(rows);
  }

  const [workers] = await Promise.all([
    workersCard(view),
    view.follow(api.runs, draw, { on: RUN_EVENTS }),
  ]);
  return [
    pageHead("Runs", summary, linkButton("New run", "/new", "primary")),
    blank,
    list,
    workers,
  ];
}
