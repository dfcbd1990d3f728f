// One game, a position at a time.

import * as api from "../../api/routes.js";
import { numberParam, setParams } from "../../app/address.js";
import { chart } from "../../charts/chart.js";
import { shortened } from "../../text/names.js";
import { counted, signed } from "../../text/numbers.js";
import { spaced } from "../../text/words.js";
import { paramChoice } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { download } from "../../ui/files.js";
import { button, card, linkButton, nothing, pageHead, whoLink } from "../../ui/parts.js";
import { copy } from "../../ui/toast.js";
import { scorePoints } from "./scores.js";
import { moveList, stepper } from "./stepping.js";
import { tabletop } from "./tabletop.js";
import { termsCards } from "./terms.js";

/** @type {Record<string, string>} */
const ENDINGS = {
  surrounded: "by surrounding",
  repetition: "by repetition",
  ply_limit: "at the ply limit",
  forfeit: "by forfeit",
  adjudicated: "by adjudication",
};

/** @type {[string, string][]} */
const SCORE_KINDS = [
  ["search", "Search"],
  ["static", "No search"],
];

/** The match or the run that a game is of. @param {Api.Replay} game */
function source({ kind, contest, run, generation }) {
  if (kind === "match") return [h("a", { href: `/matches/${contest}` }, `Match #${contest}`)];
  const link = h("a", { href: `/runs/${run}/games` }, `Run #${run}`);
  return [link, ` · generation ${generation} · ${kind}`];
}

/** @param {Api.Replay} game */
function heading(game) {
  const text = game.game;
  const result = `${spaced(game.outcome)} ${ENDINGS[game.ending] ?? ""} after ${counted(game.plies, "ply", "plies")}`;
  return pageHead(
    h(
      "span",
      {},
      whoLink(game.white, [game.black]),
      h("span", { class: "muted" }, " against "),
      whoLink(game.black, [game.white]),
    ),
    [`${result} · `, ...source(game)],
    [
      text && button("Copy game string", () => copy(text, "game string")),
      text && download("Download PGN", `/api/games/${game.id}?format=pgn`, { kind: "" }),
      text && linkButton("Analyse", `/analysis?game=${game.id}`),
      linkButton("Colours swapped", `/games/${game.id + (game.id % 2 ? -1 : 1)}`),
    ],
  );
}

/** @param {Api.Replay} game @param {Api.ScoredPosition[]} positions @param {boolean} ofSearch @returns {import("../../charts/plot.js").Plot} */
function scorePlot(game, positions, ofSearch) {
  const series = /** @type {const} */ (["white", "black"]).map((side, i) => ({
    name: `${spaced(side)}, ${shortened(game[side].name, [game.white, game.black])}`,
    color: i,
    dash: i,
    points: scorePoints(
      ofSearch
        ? positions
            .filter(({ ply }) => ply % 2 !== i)
            .map(({ ply, search_score }) => ({ x: ply, y: search_score }))
        : positions.map((position) => ({ x: position.ply, y: position[`${side}_score`] })),
    ),
  }));
  return {
    series,
    x: "Ply",
    y: "Score for White (score units)",
    format: signed,
    rules: [{ y: 0, label: "even" }],
  };
}

/** @type {import("../../app/router.js").Page} */
export async function replayPage(view) {
  const game = await api.game(view.id);
  const { positions } = game;
  view.setTitle(`${shortened(game.white.name)} against ${shortened(game.black.name)}`);
  const head = h(
    "div",
    { class: "run-head" },
    heading(game),
    game.fault && h("p", { class: "notice", "data-state": "failed" }, game.fault),
  );
  if (!positions)
    return [head, nothing("This game's moves are no longer kept; see keep_moves in the run file.")];

  const last = positions.length - 1;
  let ply = Math.min(numberParam("ply") ?? game.opening_plies, last);
  let saving = 0;
  const table = tabletop(game, positions);
  const steps = stepper(
    view,
    () => last,
    () => ply,
    go,
  );
  const moves = moveList(positions, game.opening_plies, steps.jump);
  const scores = chart({
    height: 200,
    empty: "Neither player has scores or weights.",
    pick: steps.jump,
  });
  const hasSearchScores = positions.some((position) => position.search_score !== null);
  const kind = paramChoice("Kind of score", "scores", SCORE_KINDS, draw);
  const terms = await termsCards(view, game, () => ply, table.explain);

  function draw() {
    for (const part of [table, steps, moves]) part.show(ply);
    scores.update({
      ...scorePlot(game, positions ?? [], hasSearchScores && kind.value() === "search"),
      cursor: ply,
    });
  }

  /** @param {number} wanted */
  function go(wanted) {
    ply = Math.max(0, Math.min(last, wanted));
    draw();
    terms.refresh();
    // Browsers limit how often the address may change, and a held key would pass the limit.
    clearTimeout(saving);
    saving = setTimeout(() => view.signal.aborted || setParams({ ply }), 150);
  }

  draw();
  const note = hasSearchScores
    ? "Each player's own view. Forced wins are left out. Click to jump."
    : "Each player's own view, with no search. Click to jump.";
  return [
    head,
    h(
      "div",
      { class: "replay" },
      h("section", { class: "card", "aria-label": "Board" }, table.node, steps.node, table.key),
      h(
        "div",
        { class: "stack" },
        card({ title: "Score", note, tools: hasSearchScores && kind.node }, scores.node),
        card(
          { title: "Moves", note: "The opening, in grey, was given to the players." },
          moves.node,
        ),
      ),
    ),
    ...terms.nodes,
  ];
}
