// The games of a run or a match, with filters and downloads.

import { listen } from "../../api/events.js";
import { param, setParams } from "../../app/address.js";
import { spaced } from "../../text/words.js";
import { labelled, paramNumber, paramSelect } from "../../ui/controls.js";
import { h, patch } from "../../ui/dom.js";
import { download } from "../../ui/files.js";
import { button, card } from "../../ui/parts.js";
import { gamesTable } from "./table.js";

const MENUS = [
  {
    key: "kind",
    label: "Kind",
    values: ["tournament", "challenge", "ladder", "proof", "final", "match"],
  },
  { key: "outcome", label: "Result", values: ["white_wins", "black_wins", "draw"] },
  {
    key: "ending",
    label: "Ending",
    values: ["surrounded", "repetition", "ply_limit", "adjudicated", "forfeit"],
  },
];

/** @type {[string, string][]} */
const RESULTS = [
  ["", "Any"],
  ["won", "Won"],
  ["drawn", "Drawn"],
  ["lost", "Lost"],
];

const EMPTY = "Nothing to download: no game matches, or keep_moves has dropped their moves.";

/** Chooses among one individual's games by how it fared. @param {() => void} changed */
export const resultFilter = (changed) =>
  labelled("The individual", paramSelect("result", RESULTS, changed));

/** Filters that links from other pages set. */
const LINKED = ["individual", "contest", "opening"];

const RUN_KEYS = ["generation", ...MENUS.map(({ key }) => key), ...LINKED, "result"];
const MATCH_KEYS = ["outcome", "ending"];

/** @param {import("../../app/view.js").View} view @param {import("../../api/routes.js").GameSource} source */
export async function gamesCard(view, source) {
  const ofRun = "run" in source;
  const keys = ofRun ? RUN_KEYS : MATCH_KEYS;
  const filter = () => Object.fromEntries(keys.map((key) => [key, param(key)]));
  const [chips, files] = [h("div", { class: "chips" }), h("div", { class: "row" })];
  const newer = button("Show newer games", changed, { class: "small", disabled: true });
  listen(({ run, match, kind }) => {
    const isOwn = ofRun ? run === source.run : match === source.match;
    if (isOwn && kind !== "state") newer.disabled = false;
  }, view.signal);
  const games = await gamesTable(view, source, filter, ofRun ? 25 : 10);
  const result = resultFilter(changed);

  /** @param {string} key */
  function chip(key) {
    const clear = () => {
      setParams(key === "individual" ? { individual: null, result: null } : { [key]: null });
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
    patch(chips, ofRun && LINKED.filter(param).map(chip));
    result.hidden = !ofRun || !param("individual");
    patch(
      files,
      download("Download PGN", games.file("pgn"), { empty: EMPTY }),
      download("Game strings", games.file("strings"), { empty: EMPTY }),
    );
  }

  function changed() {
    newer.disabled = true;
    draw();
    games.restart();
  }

  const menus = MENUS.filter(({ key }) => keys.includes(key)).map(({ key, label, values }) => {
    /** @type {[string, string][]} */
    const options = values.map((value) => [value, spaced(value)]);
    return labelled(label, paramSelect(key, [["", "Any"], ...options], changed));
  });
  draw();
  const filters = h(
    "div",
    { class: "row filters" },
    ofRun && labelled("Generation", paramNumber("generation", "Any", changed)),
    menus,
    result,
    chips,
  );
  const note = "Newest first. Downloads hold every game that matches.";
  const node = card({ title: "Games", note, tools: [newer, files] }, filters, games.node);
  return { node, restart: changed };
}
