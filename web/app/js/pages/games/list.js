// A run's games, with filters.

import { listen } from "../../api/events.js";
import { param, setParams } from "../../app/address.js";
import { spaced } from "../../text/words.js";
import { labelled, paramNumber, paramSelect } from "../../ui/controls.js";
import { h, patch } from "../../ui/dom.js";
import { button, card, download } from "../../ui/parts.js";
import { runShell } from "../run/shell.js";
import { gamesTable } from "./table.js";

const MENUS = [
  {
    key: "kind",
    label: "Kind",
    values: ["tournament", "challenge", "ladder", "proof", "final", "match"],
  },
  { key: "outcome", label: "Result", values: ["white_wins", "black_wins", "draw"] },
  { key: "ending", label: "Ending", values: ["surrounded", "repetition", "ply_limit", "forfeit"] },
];

/** Filters that links from other pages set. */
const LINKED = ["individual", "contest", "opening"];

const KEYS = ["generation", ...MENUS.map(({ key }) => key), ...LINKED];

/** @type {import("../../app/router.js").Page} */
export async function gamesPage(view) {
  const filter = () => Object.fromEntries(KEYS.map((key) => [key, param(key)]));
  const [shell, games] = await Promise.all([
    runShell(view, "Games"),
    gamesTable(view, view.id, filter, 25),
  ]);
  const [chips, files] = [h("div", { class: "chips" }), h("div", { class: "row" })];
  const newer = button("Show newer games", changed, { class: "small", disabled: true });
  listen(({ run, kind }) => {
    if (run === view.id && kind !== "state") newer.disabled = false;
  }, view.signal);

  /** @param {string} key */
  function chip(key) {
    const clear = () => {
      setParams({ [key]: null });
      changed();
    };
    return h(
      "span",
      { class: "chip" },
      `${spaced(key)} ${param(key)}`,
      button("×", clear, { "aria-label": `Any ${key}` }),
    );
  }

  function draw() {
    patch(chips, LINKED.filter(param).map(chip));
    patch(
      files,
      download("Download PGN", games.file("pgn")),
      download("Game strings", games.file("strings")),
    );
  }

  function changed() {
    newer.disabled = true;
    draw();
    games.restart();
  }

  const menus = MENUS.map(({ key, label, values }) => {
    /** @type {[string, string][]} */
    const options = values.map((value) => [value, spaced(value)]);
    return labelled(label, paramSelect(key, [["", "Any"], ...options], changed));
  });
  draw();
  const filters = h(
    "div",
    { class: "row filters" },
    labelled("Generation", paramNumber("generation", "Any", changed)),
    menus,
    chips,
  );
  const note = "Newest first. Downloads hold every game that matches.";
  return [shell, card({ title: "Games", note, tools: [newer, files] }, filters, games.node)];
}
