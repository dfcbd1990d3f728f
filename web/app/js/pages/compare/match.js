// A match between two individuals, as its interval narrows.

import * as api from "../../api/routes.js";
import { chart } from "../../charts/chart.js";
import { eloPoint } from "../../charts/progress-axis.js";
import { count, elo } from "../../text/numbers.js";
import { record } from "../../text/words.js";
import { h, patch } from "../../ui/dom.js";
import {
  badge,
  button,
  card,
  facts,
  linkButton,
  meter,
  pageHead,
  whoLink,
} from "../../ui/parts.js";
import { toastError } from "../../ui/toast.js";
import { measure, verdict } from "../run/answer.js";

/** @param {Api.Match} match */
function summary(match) {
  const { a, b, games, planned_games: planned } = match;
  const stop = () => api.stopMatch(match.id).catch(toastError);
  const title = h("span", {}, whoLink(a), h("span", { class: "muted" }, " against "), whoLink(b));
  const tools = [
    linkButton("Compare their weights", `/compare/individuals?a=${a.id}&b=${b.id}`),
    match.state === "running" && button("Stop match", stop),
  ];
  const progress = h(
    "span",
    { class: "run-progress" },
    `${count(games)} of ${count(planned)}`,
    meter(games / planned, "Progress"),
  );
  return [
    pageHead([title, " ", badge(match.state)], `Match ${match.id} · ${match.search}`, tools),
    facts([
      ["Games", progress],
      ["Won / drawn / lost", record(match)],
    ]),
    match.state === "failed" && h("p", { class: "notice", "data-state": "failed" }, match.verdict),
  ];
}

/** @type {import("../../app/router.js").Page} */
export async function matchPage(view) {
  const head = h("div", { class: "run-head" });
  const result = h("section", { class: "card", "aria-label": "Result" });
  const history = chart({ height: 320, empty: "No pair has finished yet." });

  /** @param {Api.Match} match */
  function draw(match) {
    const { a, b } = match;
    view.setTitle(`${a.name} against ${b.name}`);
    patch(head, summary(match));
    patch(
      result,
      h("h2", { class: "headline" }, verdict(a.name, match, b.name)),
      match.games > 0 && measure(match, [match]),
    );
    const series = [
      { name: a.name, color: 1, points: match.history.map((each) => eloPoint(each.games, each)) },
    ];
    history.update({
      series,
      x: "Games played",
      y: `Elo against ${b.name}`,
      format: elo,
      rule: { y: 0, label: "equal" },
    });
  }

  await view.follow(() => api.match(view.id), draw, { on: ["match", "deleted"], every: 500 });
  const note =
    "The band is the 95% interval. Judge by its end: stopping when it looks good flatters the result.";
  return [head, result, card({ title: "The estimate so far", note }, history.node)];
}
