// The terms that add up to a position's score.

import * as api from "../../api/routes.js";
import { signedBar } from "../../charts/small.js";
import { signed } from "../../text/numbers.js";
import { spaced } from "../../text/words.js";
import { paramChoice } from "../../ui/controls.js";
import { h, patch } from "../../ui/dom.js";
import { card } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { FEATURE_COLUMN } from "../weights/cards.js";

/** @param {import("../../app/view.js").View} view @param {Api.Replay} game @param {() => number} ply */
export async function termsCard(view, game, ply) {
  const sides = /** @type {const} */ (["white", "black"]).filter((side) =>
    game.positions?.some((position) => position[`${side}_score`] !== null),
  );
  if (sides.length === 0) return { node: h("div"), refresh() {} };

  let largest = 1;
  /** @type {import("../../ui/table.js").Column<Api.Term>[]} */
  const columns = [
    FEATURE_COLUMN,
    { label: "Value", value: (term) => term.value, format: signed },
    {
      label: "Weight",
      help: "Blended between its start and end values",
      value: (term) => term.weight,
      format: signed,
    },
    { label: "Score", value: (term) => term.score, format: signed },
    {
      label: "For Black or White",
      key: "size",
      value: (term) => Math.abs(term.score),
      show: (term) => signedBar(term.score / largest),
    },
  ];
  const terms = table({
    name: "terms",
    columns,
    empty: "Nothing counts for either side here.",
    fold: 10,
  });
  const note = h("span");
  const judge = paramChoice(
    "Whose weights",
    "by",
    sides.map((side) => [side, `${spaced(side)}'s weights`]),
    () => refresh(),
  );

  /** @param {Api.Terms} data */
  function draw(data) {
    largest = Math.max(...data.terms.map((term) => Math.abs(term.score)));
    patch(
      note,
      data.score === null
        ? `At ply ${data.ply} the game is won, whatever the terms say.`
        : [
            `At ply ${data.ply} they add up to `,
            h("b", {}, signed(data.score)),
            ". Above zero is good for White.",
          ],
    );
    terms.update(data.terms);
  }

  const load = () =>
    api.terms(game.id, ply(), game[judge.value() === "white" ? "white" : "black"].id);
  const refresh = await view.follow(load, draw, { on: [], run: game.run });
  return {
    node: card({ title: "Terms of the score", note, tools: judge.node }, terms.node),
    refresh,
  };
}
