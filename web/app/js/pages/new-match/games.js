// How the games of a new match begin and end.

import { bookField } from "../../ui/book-field.js";
import { showPart } from "../../ui/form.js";
import { DECIMAL, inputField, menuField, WHOLE } from "./inputs.js";

/** @param {string} value @returns {[string, string]} */
const option = (value) => [value, value];

function adjudicationFields() {
  const kind = menuField(
    {
      key: "adjudicate",
      label: "Adjudication",
      help: "Ends a game that both players see as decided for the same side.",
    },
    [
      ["", "None"],
      ["score", "At a score"],
      ["inf", "At a forced win"],
    ],
  );
  const score = inputField(
    { key: "adjudicate.score", label: "Deciding score", help: "In each player's own units." },
    { ...DECIMAL, required: true },
  );
  const moves = inputField(
    {
      key: "adjudicate.moves",
      label: "Deciding moves",
      help: "For how many moves in a row each player must see it.",
    },
    { ...WHOLE, required: true, value: 3 },
  );

  function show() {
    showPart(score.node, kind.menu.value === "score");
    showPart(moves.node, kind.menu.value !== "");
  }
  kind.menu.onchange = show;
  show();

  function value() {
    if (kind.menu.value === "") return undefined;
    return `${kind.menu.value === "inf" ? "inf" : score.value()},${moves.value()}`;
  }

  return { nodes: [kind.node, score.node, moves.node], value };
}

/** @param {Api.Settings} settings @returns {import("./inputs.js").Section} */
export function gamesSection({ fields, files }) {
  const types = fields.find(({ key }) => key === "game_type")?.choices ?? [];
  const gameType = menuField(
    {
      key: "game_type",
      label: "Game type",
      help: "Automatic is that of the first player's run, or else Base+MLP.",
    },
    [["", "Automatic"], ...types.map(String).map(option)],
  );
  const about = { key: "book", label: "Book", help: "Where the openings come from." };
  const book = bookField(about, "None: random play", files);
  const seed = inputField(
    { key: "seed", label: "Seed", help: "Picks the openings, and the moves of random." },
    { ...WHOLE, min: 0, required: true, value: 1 },
  );
  const plies = inputField(
    {
      key: "max_plies",
      label: "Ply limit",
      help: "A game of this length, opening included, is a draw.",
    },
    { ...WHOLE, placeholder: 200 },
  );
  const adjudication = adjudicationFields();

  const read = async () => ({
    game_type: gameType.menu.value || undefined,
    book: await book.read(),
    seed: seed.value(),
    max_plies: plies.value(),
    adjudicate: adjudication.value(),
  });

  return { nodes: [gameType.node, book.node, seed.node, plies.node, ...adjudication.nodes], read };
}
