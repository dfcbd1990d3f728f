// The top of a match's page: its name, state, controls, figures and warnings.

import { formatWords } from "../../text/matches.js";
import { shortened } from "../../text/names.js";
import { count, duration, moment } from "../../text/numbers.js";
import { h } from "../../ui/dom.js";
import { badge, facts, meter, pageHead, warnings } from "../../ui/parts.js";
import { matchActions } from "./actions.js";

/** A match that is named after an engine has a long name. @param {Api.MatchSummary} match */
export function matchName({ name }) {
  const text = shortened(name, [], 60);
  return h("span", { title: text !== name && name }, text);
}

/** A test that has its verdict needs none of the games that are left. @param {Api.MatchSummary} match */
export function matchProgress({ games, planned_games: planned, sprt }) {
  const decided = Boolean(sprt?.verdict);
  const total = ` of ${sprt ? "at most " : ""}${count(planned)}`;
  return h(
    "span",
    { class: "run-progress" },
    h("span", {}, count(games), !decided && h("span", { class: "muted" }, total)),
    meter(decided ? 1 : games / planned, "Progress"),
  );
}

/** @param {Api.Match} match */
export function matchHead(match) {
  const about = [
    `Match #${match.id}`,
    match.game_type,
    formatWords(match),
    `share ${match.share}`,
    `started ${moment(match.created_at)}`,
  ];
  return [
    pageHead([matchName(match), " ", badge(match.state)], about.join(" · "), matchActions(match)),
    facts([
      ["Games", matchProgress(match)],
      ["Forfeits", match.forfeits > 0 && count(match.forfeits)],
      ["CPU time", duration(match.cpu_seconds)],
    ]),
    match.verdict && h("p", { class: "notice", "data-state": match.state }, match.verdict),
    warnings(match.report.warnings),
  ];
}
