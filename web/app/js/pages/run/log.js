// What has happened to a run, engine faults included.

import * as api from "../../api/routes.js";
import { param } from "../../app/address.js";
import { moment } from "../../text/numbers.js";
import { labelled, paramSelect } from "../../ui/controls.js";
import { pagedTable } from "../../ui/paged-table.js";
import { badge, card } from "../../ui/parts.js";
import { runShell } from "./shell.js";

/** @type {import("../../ui/table.js").Column<Api.LogEntry>[]} */
const COLUMNS = [
  { label: "Time", value: (entry) => entry.at, show: (entry) => moment(entry.at) },
  { label: "Kind", value: (entry) => entry.kind, show: (entry) => badge(entry.kind) },
  { label: "Message", value: (entry) => entry.message, kind: "prose" },
];

/** @type {[string, string][]} */
const KINDS = [
  ["", "Everything"],
  ["champion", "Champions"],
  ["proof", "Proofs"],
  ["state", "Changes of state"],
  ["fault", "Engine faults"],
  ["warning", "Warnings"],
];

/** @type {import("../../app/router.js").Page} */
export async function logPage(view) {
  const [shell, log] = await Promise.all([
    runShell(view, "Log"),
    pagedTable(
      view,
      {
        name: "log",
        file: () => `log ${param("kind") ?? ""}`,
        columns: COLUMNS,
        empty: "Nothing of this kind has happened.",
      },
      () => api.log(view.id, { kind: param("kind") }),
      { on: ["state", "champion", "progress"], run: view.id, every: 2000 },
    ),
  ]);
  log.node.classList.add("log");
  const tools = labelled("Show", paramSelect("kind", KINDS, log.restart));
  return [shell, card({ title: "Event log", note: "Newest first.", tools }, log.node)];
}
