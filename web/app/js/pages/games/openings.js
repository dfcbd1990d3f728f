// How a run's book was made, and how each of its openings has played.

import { url } from "../../api/http.js";
import * as api from "../../api/routes.js";
import { board } from "../../board/board.js";
import { amount, count, counted, percent } from "../../text/numbers.js";
import { capital, spaced } from "../../text/words.js";
import { h, patch } from "../../ui/dom.js";
import { rankedTable } from "../../ui/paged-table.js";
import { button, card, meter, nothing } from "../../ui/parts.js";
import { orderOf } from "../../ui/table.js";
import { copy } from "../../ui/toast.js";
import { runShell } from "../run/shell.js";

/** @param {Api.Diagram} sample */
const movesOf = (sample) => sample.game.split(";").slice(3).join("; ");

/** @param {Api.Diagram} sample */
function thumbnail(sample) {
  const label = `Copy the game string of ${movesOf(sample)}`;
  return button(board(sample), () => copy(sample.game, "game string"), {
    class: "thumbnail",
    title: label,
    "aria-label": label,
  });
}

/** @param {Api.Diagram[]} samples */
const gallery = (samples) => h("div", { class: "gallery" }, samples.map(thumbnail));

/** @param {string} title @param {Api.Diagram[]} samples */
const folded = (title, samples) => h("details", {}, h("summary", {}, title), gallery(samples));

/** @param {Api.Stage[]} stages */
function pipeline(stages) {
  if (stages.length === 0)
    return nothing(
      "This run has no book: each pair starts from a few seeded random moves. To use one, set build or book under Openings when you start a run.",
    );
  const most = Math.max(1, ...stages.map((stage) => stage.kept));
  /** Whether a stage's samples are those of the stage before. @param {number} i */
  const repeats = (i) =>
    i > 0 && String(stages[i].samples.map(movesOf)) === String(stages[i - 1].samples.map(movesOf));
  const items = stages.map(({ name, description, kept, samples, dropped }, i) =>
    h(
      "li",
      {},
      h(
        "div",
        {},
        h("h3", {}, spaced(name)),
        h("p", { class: "note" }, capital(description)),
        h("p", {}, h("b", {}, count(kept)), " kept"),
        meter(kept / most, "Share kept"),
      ),
      h(
        "div",
        {},
        repeats(i) ? folded("The same samples pass", samples) : gallery(samples),
        dropped.map((group) =>
          folded(`${count(group.count)} dropped: ${group.reason}`, group.samples),
        ),
      ),
    ),
  );
  return h("ol", { class: "pipeline" }, items);
}

/** @param {number} run @returns {import("../../ui/table.js").Column<Api.Opening>[]} */
const columns = (run) => [
  { label: "Position", kind: "picture", value: (row) => row.key, show: thumbnail },
  { label: "Pairs", value: (row) => row.pairs, format: count },
  { label: "White's score", key: "white_score", value: (row) => row.white_score, format: percent },
  { label: "Draws", key: "draw_rate", value: (row) => row.draw_rate, format: percent },
  { label: "Told nothing", key: "alike_rate", value: (row) => row.alike_rate, format: percent },
  { label: "Mean plies", value: (row) => row.mean_plies, format: amount },
  {
    label: "Moves",
    kind: "picture",
    value: (row) => row.game,
    show: (row) =>
      h(
        "a",
        { class: "line-of-moves", href: `/runs/${run}/games?opening=${row.key}` },
        movesOf(row),
      ),
  },
];

/** Which lines of the book have no row, and why. @param {Api.Pipeline} book @param {number} played */
function coverage({ lines, tournament_lines: forTournaments }, played) {
  if (lines === 0) return "";
  const waiting = forTournaments - played;
  return [
    `The tournaments have played ${count(played)} of the book's ${counted(lines, "opening")}`,
    waiting > 0 && `, and have yet to play ${count(waiting)}`,
    `. Challenges and proofs keep ${count(lines - forTournaments)} for themselves, so that no champion is measured on what it was tuned on. `,
  ];
}

/** @type {import("../../app/router.js").Page} */
export async function openingsPage(view) {
  const run = view.id;
  const order = () => {
    const { key, descending } = orderOf("openings");
    return key ? { sort: key, order: descending ? "desc" : "asc" } : {};
  };
  /** @type {import("../../ui/table.js").TableOptions<Api.Opening>} */
  const options = {
    name: "openings",
    columns: columns(run),
    empty: "Results are kept only for the lines of a book, and none has been played.",
    csv: () => url(`/api/runs/${run}/openings`, { ...order(), format: "csv" }),
  };
  const book = await api.book(run);
  const note = h("span");

  /** @param {number} pages */
  async function load(pages) {
    const list = await api.openings(run, { ...order(), limit: 15 }, pages);
    patch(
      note,
      coverage(book, list.total),
      "A pair tells nothing when the same colour wins both games, or both are drawn.",
    );
    return list;
  }

  const [shell, results] = await Promise.all([
    runShell(view, "Openings"),
    rankedTable(view, options, load, { on: ["generation"], run, every: 5000 }),
  ]);
  return [
    shell,
    card(
      {
        title: "How the book was made",
        note: "Each stage keeps some of the last one's lines. Click a board to copy its game string.",
      },
      pipeline(book.stages),
    ),
    card({ title: "Results by opening", note }, results),
  ];
}
