// The local and remote workers.

import * as api from "../../api/routes.js";
import { ago, amount, count, counted, DASH, percent } from "../../text/numbers.js";
import { h, patch } from "../../ui/dom.js";
import { badge, card, meter } from "../../ui/parts.js";
import { table } from "../../ui/table.js";

/** @type {import("../../ui/table.js").Column<Api.Worker>[]} */
const COLUMNS = [
  {
    label: "Worker",
    value: (worker) => worker.name,
    kind: "prose",
    show: ({ name, engines, message }) => [
      name,
      engines.length > 0 && h("small", { class: "under" }, `Engines: ${engines.join(", ")}`),
      message && h("small", { class: "under warning" }, message),
    ],
  },
  { label: "Host", value: (worker) => worker.host },
  { label: "State", value: (worker) => worker.state, show: (worker) => badge(worker.state) },
  { label: "Engines", value: (worker) => worker.engines.join(" "), kind: "csv" },
  { label: "Message", value: (worker) => worker.message, kind: "csv" },
  {
    label: "Load",
    help: "The share of its threads' time spent on games; known for this server only",
    value: (worker) => worker.load,
    show: ({ load }) =>
      load === null ? DASH : h("span", { class: "load" }, meter(load, "Load"), percent(load)),
  },
  { label: "Threads", value: (worker) => worker.threads, format: count },
  { label: "Games", value: (worker) => worker.games, format: count },
  {
    label: "Games/s",
    key: "games_per_second",
    value: (worker) => worker.games_per_second,
    format: amount,
  },
  { label: "Faults", value: (worker) => worker.faults, format: count },
  {
    label: "Last contact",
    value: (worker) => worker.last_contact,
    show: (worker) => ago(worker.last_contact),
  },
];

/** @param {import("../../app/view.js").View} view */
export async function workersCard(view) {
  const empty =
    "No workers, so no games are being played. Give the server some with --workers, or connect remote ones.";
  const workers = table({ name: "workers", columns: COLUMNS, empty, fold: 30 });
  const note = h("span");
  await view.follow(
    () => Promise.all([api.workers(), api.status()]),
    ([rows, status]) => {
      const active = rows.filter((worker) => worker.state === "active");
      const threads = active.reduce((sum, worker) => sum + worker.threads, 0);
      patch(
        note,
        `${counted(threads, "thread")} in all.`,
        status.broker && ` Broker: ${status.broker}`,
      );
      workers.update(rows);
    },
    { on: ["ping", "progress", "state", "match"], every: 2000 },
  );
  return card({ title: "Workers", note }, workers.node);
}
