// Any two individuals: their weights side by side, and a match between them.

import * as api from "../../api/routes.js";
import { navigate, numberParam, setParams } from "../../app/address.js";
import { contestColumns } from "../../ui/columns.js";
import { dialog } from "../../ui/dialog.js";
import { h } from "../../ui/dom.js";
import { numberField } from "../../ui/form.js";
import { pagedTable } from "../../ui/paged-table.js";
import { button, card, nothing } from "../../ui/parts.js";
import { compareHead } from "./head.js";
import { individualPicker } from "./picker.js";
import { sideBySide } from "./side-by-side.js";

/** @param {Api.Profile[]} pair */
function askForMatch([a, b]) {
  const help =
    "Each pair is one opening, played with both colours. 200 pairs give about ±34 Elo; four times as many halve that.";
  const pairs = numberField({ key: "pairs", label: "Pairs of games", help }, 200);
  const depth = numberField({ key: "search.depth", label: "Search depth" }, 2);
  const quiescence = numberField({ key: "search.quiescence", label: "Quiescence" }, 2, 0);
  const seed = numberField({ key: "seed", label: "Seed", help: "Picks the openings." }, 1, 0);
  const words = {
    title: "Play a match",
    note: `${a.name} against ${b.name}.`,
    action: "Start match",
  };
  dialog(
    words,
    [pairs, depth, quiescence, seed].map(({ node }) => node),
    async () => {
      const search = { depth: depth.value(), quiescence: quiescence.value() };
      const match = await api.startMatch({
        a: a.id,
        b: b.id,
        pairs: pairs.value(),
        search,
        seed: seed.value(),
      });
      navigate(`/matches/${match.id}`);
    },
  );
}

/** Those in the address; failing that, the newest champion and its run's `hand`. @param {Api.Run[]} runs */
async function firstPair(runs) {
  const id = numberParam("a") ?? runs.find((run) => run.champion)?.champion?.id;
  if (id === undefined) return null;
  const a = await api.individual(id);
  const other = numberParam("b") ?? (await api.individuals(a.run, { role: "hand" }))[0].id;
  return [a, await api.individual(other)];
}

/** @type {import("../../app/router.js").Page} */
export async function individualsPage(view) {
  view.setTitle("Compare individuals");
  const runs = await api.runs();
  const first = await firstPair(runs);
  if (!first)
    return [
      compareHead(),
      nothing(
        "There is nobody to compare yet. ",
        h("a", { href: "/new" }, "Start a run"),
        " first.",
      ),
    ];

  let pair = first;
  const ids = pair.map(({ id }) => id);
  const weights = sideBySide();
  /** @param {number} side */
  const picker = (side) =>
    individualPicker("AB"[side], runs, pair[side], (id) => {
      ids[side] = id;
      setParams({ a: ids[0], b: ids[1] });
      refresh();
    });
  const [refresh, matches, ...pickers] = await Promise.all([
    view.follow(
      () => Promise.all(ids.map(api.individual)),
      (loaded) => weights.update((pair = loaded)),
      { on: [] },
    ),
    pagedTable(
      view,
      { name: "matches", columns: contestColumns, empty: "No match has been played yet." },
      api.matches,
      { on: ["match", "deleted"] },
    ),
    picker(0),
    picker(1),
  ]);
  const tools = button("Play a match", () => askForMatch(pair), { class: "primary" });
  return [
    compareHead(),
    card(
      {
        title: "Two individuals",
        note: "From one run or from two. Give a generation to choose among its members.",
        tools,
      },
      h("div", { class: "columns" }, pickers),
    ),
    ...weights.nodes,
    card({ title: "Matches" }, matches.node),
  ];
}
