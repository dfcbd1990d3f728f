// One match: its result as the games come in, who played, and its games.

import * as api from "../../api/routes.js";
import { h, patch } from "../../ui/dom.js";
import { gamesCard } from "../games/card.js";
import { duelCards } from "./duel.js";
import { endingsCards } from "./endings.js";
import { matchHead } from "./head.js";
import { setupCards } from "./setup.js";
import { standingsCards } from "./standings.js";
import { timesCards } from "./times.js";

/** Cards that each reading of the match redraws. @typedef {{nodes: Node[], update: (match: Api.Match) => void}} Cards */

/** @type {import("../../app/router.js").Page} */
export async function matchPage(view) {
  const first = await api.match(view.id);
  const games = await gamesCard(view, { match: view.id, entrants: first.entrants });
  const head = h("div", { class: "run-head" });
  const result = first.entrants.length === 2 ? duelCards(first) : standingsCards(first);
  const parts = [result, timesCards(first), setupCards(first), endingsCards(first)];
  let listed = first.games;

  /** @param {Api.Match} match */
  function draw(match) {
    view.setTitle(match.name);
    patch(head, matchHead(match));
    for (const part of parts) part.update(match);
    // The list of games stands still while they come in, and catches up when they stop.
    if (match.state === "running" || match.games === listed) return;
    listed = match.games;
    games.restart();
  }

  const freshness = { on: ["match", "deleted"], match: view.id, every: 500 };
  await view.follow(() => api.match(view.id), draw, freshness);
  return [head, ...parts.flatMap(({ nodes }) => nodes), games.node];
}
