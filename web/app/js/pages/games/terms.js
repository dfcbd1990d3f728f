// The parts of a position's score: the linear terms, and the output of a network.

import { ApiError } from "../../api/http.js";
import * as api from "../../api/routes.js";
import { signedBar } from "../../charts/small.js";
import { signed } from "../../text/numbers.js";
import { capital, messageOf, spaced } from "../../text/words.js";
import { paramChoice } from "../../ui/controls.js";
import { h, patch } from "../../ui/dom.js";
import { button, card } from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { FEATURE_COLUMN } from "../weights/cards.js";
import { piecesCard } from "./pieces.js";

const DIFFERENCE = "White less Black";

/** The colour to move, and then the other. @param {number} ply */
const turnAt = (ply) => (ply % 2 ? ["Black", "White"] : ["White", "Black"]);

/** Whose pieces a term counts. @param {Api.Term} term @param {number} ply */
function countedFor({ name }, ply) {
  const [mover, opponent] = turnAt(ply);
  if (name.startsWith("Player.")) return `${mover}, to move`;
  return name.startsWith("Opponent.") ? opponent : DIFFERENCE;
}

/** @param {Api.Terms} terms */
function signInWords({ ply, terms }) {
  if (terms.every((term) => countedFor(term, ply) === DIFFERENCE)) return "";
  const [mover] = turnAt(ply);
  const sign = mover === "White" ? "" : ", so their sign is turned round to show White's side";
  return ` The Player and Opponent terms score for the side to move. That is ${mover}${sign}.`;
}

/** @param {Api.Terms} terms */
function sumInWords({ ply, score, network }) {
  if (score === null) return `At ply ${ply} the game is won, whatever the terms say.`;
  /** @param {number} value */
  const bold = (value) => h("b", {}, signed(value));
  const rest = network
    ? [
        ". They are only one part of the score: the network adds ",
        bold(network.output),
        ", which makes ",
        bold(score),
      ]
    : [];
  const linear = bold(score - (network?.output ?? 0));
  return [`At ply ${ply} they add up to `, linear, ...rest, ". Above zero is good for White."];
}

/**
 * @param {import("../../app/view.js").View} view @param {Api.Replay} game @param {() => number} ply
 * @param {(terms: Api.Terms | null, judge: Api.Who) => void} changed called with each reading, or null if it failed
 */
export async function termsCards(view, game, ply, changed) {
  const sides = /** @type {const} */ (["white", "black"]).filter((side) =>
    game.positions?.some((position) => position[`${side}_score`] !== null),
  );
  if (sides.length === 0) return { nodes: [], refresh() {} };

  let largest = 1;
  let shownPly = 0;
  let shownSide = "";
  const position = () => `at ply ${shownPly} by ${shownSide}`;
  /** @type {import("../../ui/table.js").Column<Api.Term>[]} */
  const columns = [
    FEATURE_COLUMN,
    { label: "Whose count", value: (term) => countedFor(term, shownPly), kind: "csv" },
    {
      label: "Value",
      value: (term) => term.value,
      format: signed,
      show: (term) => [
        signed(term.value),
        h("small", { class: "under" }, countedFor(term, shownPly)),
      ],
    },
    {
      label: "Weight",
      help: "Blended between its start and end values",
      value: (term) => term.weight,
      format: signed,
    },
    { label: "Score for White", key: "score", value: (term) => term.score, format: signed },
    {
      label: "For Black or White",
      key: "size",
      value: (term) => Math.abs(term.score),
      show: (term) => signedBar(term.score / largest),
    },
  ];
  const terms = table({
    name: "terms",
    file: () => `terms ${position()}`,
    columns,
    empty: "Nothing counts for either side here.",
    fold: 10,
  });
  const note = h("span");
  const retry = button("Try again", () => refresh(), { class: "small", hidden: true });
  const pieces = piecesCard(() => `pieces ${position()}`);
  const judge = paramChoice(
    "Whose weights",
    "by",
    sides.map((side) => [side, `${spaced(side)}'s weights`]),
    () => refresh(),
  );

  async function load() {
    /** @type {"white" | "black"} */
    const side = judge.value() === "white" ? "white" : "black";
    try {
      return { side, data: await api.terms(game.id, ply(), side) };
    } catch (error) {
      if (!(error instanceof ApiError) || error.status === 404) throw error;
      return { side, data: null, error };
    }
  }

  /** Terms that cannot be read are taken away, since the board has moved on. @param {Awaited<ReturnType<typeof load>>} loaded */
  function draw({ side, data, error }) {
    terms.node.hidden = !data;
    retry.hidden = Boolean(data);
    pieces.update(data?.network ?? null);
    changed(data, game[side]);
    if (!data) return patch(note, `The terms cannot be read. ${capital(messageOf(error))}`);
    largest = Math.max(...data.terms.map((term) => Math.abs(term.score)));
    [shownPly, shownSide] = [data.ply, side];
    patch(note, sumInWords(data), signInWords(data));
    terms.update(data.terms);
  }

  // A match's games outlive the run that they are listed under.
  const run = game.kind === "match" ? undefined : (game.run ?? undefined);
  const refresh = await view.follow(load, draw, { on: [], run });
  return {
    nodes: [
      card({ title: "Terms of the score", note, tools: [retry, judge.node] }, terms.node),
      pieces.node,
    ],
    refresh,
  };
}
