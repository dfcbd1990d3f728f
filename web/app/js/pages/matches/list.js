// Every match, newest first.

import * as api from "../../api/routes.js";
import { param } from "../../app/address.js";
import { formatWords, llrWords, opponentWords, sprtState } from "../../text/matches.js";
import { shortened } from "../../text/names.js";
import { DASH } from "../../text/numbers.js";
import { spaced } from "../../text/words.js";
import { labelled, paramSelect } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { pagedTable } from "../../ui/paged-table.js";
import { badge, card, eloText, linkButton, pageHead } from "../../ui/parts.js";
import { matchName, matchProgress } from "./head.js";

const STATES = ["running", "paused", "stopped", "finished", "failed"];

/** @param {Api.MatchSummary} match */
function lead(match) {
  if (match.games === 0) return h("span", { class: "muted" }, "No games yet");
  const who = `${shortened(match.a.name, match.entrants, 30)} against ${opponentWords(match)}`;
  return [h("span", { class: "gain" }, eloText(match)), h("small", { class: "under" }, who)];
}

/** @param {Api.MatchSummary} match */
function test({ sprt }) {
  if (!sprt) return h("span", { class: "muted" }, DASH);
  return [
    h("span", { "data-verdict": sprt.verdict }, sprtState(sprt)),
    h("small", { class: "under" }, llrWords(sprt)),
  ];
}

/** @type {import("../../ui/table.js").Column<Api.MatchSummary>[]} */
const COLUMNS = [
  {
    label: "Match",
    value: (match) => match.name,
    kind: "prose",
    show: (match) => [
      h("a", { class: "run-name", href: `/matches/${match.id}` }, matchName(match)),
      h("small", { class: "under" }, `#${match.id} · ${match.game_type} · ${formatWords(match)}`),
    ],
  },
  { label: "Game type", value: (match) => match.game_type, kind: "csv" },
  {
    label: "State",
    value: (match) => match.state,
    show: (match) => h("span", { title: match.verdict }, badge(match.state)),
  },
  {
    label: "First player's Elo",
    key: "elo",
    help: "Over all of its games, with its 95% interval",
    value: (match) => (match.games ? match.elo : null),
    kind: "prose",
    show: lead,
  },
  { label: "Elo low", value: (match) => (match.games ? match.elo_low : null), kind: "csv" },
  { label: "Elo high", value: (match) => (match.games ? match.elo_high : null), kind: "csv" },
  { label: "SPRT", key: "llr", value: (match) => match.sprt?.llr ?? null, show: test },
  { label: "Verdict", value: (match) => match.sprt?.verdict ?? null, kind: "csv" },
  { label: "Games", value: (match) => match.games, show: matchProgress },
  { label: "Search", value: (match) => match.search, kind: "prose" },
];

/** @type {import("../../app/router.js").Page} */
export async function matchesPage(view) {
  view.setTitle("Matches");
  const matches = await pagedTable(
    view,
    {
      name: "matches",
      file: () => `matches ${param("state") ?? ""}`,
      columns: COLUMNS,
      empty: "There is no match to show.",
    },
    () => api.matches({ state: param("state") }),
    { on: ["match"] },
  );
  /** @type {[string, string][]} */
  const states = STATES.map((state) => [state, spaced(state)]);
  const tools = labelled("State", paramSelect("state", [["", "Any"], ...states], matches.restart));
  const list = card({ title: "All matches", tools }, matches.node);
  list.classList.add("runs", "matches");
  return [
    pageHead(
      "Matches",
      "Any players against each other, on fresh games.",
      linkButton("New match", "/matches/new", "primary"),
    ),
    list,
  ];
}
