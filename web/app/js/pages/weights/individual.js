// One individual: its results, weights, ancestry and games.

import { url } from "../../api/http.js";
import * as api from "../../api/routes.js";
import { numberParam, param } from "../../app/address.js";
import { kindOf } from "../../text/kinds.js";
import { count, counted, elo } from "../../text/numbers.js";
import { originWords, record } from "../../text/words.js";
import { contestColumns } from "../../ui/columns.js";
import { labelled, paramSelect } from "../../ui/controls.js";
import { h, patch } from "../../ui/dom.js";
import {
  badge,
  card,
  eloText,
  facts,
  linkButton,
  nothing,
  pageHead,
  weightsDownloads,
} from "../../ui/parts.js";
import { table } from "../../ui/table.js";
import { resultFilter } from "../games/card.js";
import { gamesTable } from "../games/table.js";
import { weightsCards } from "./cards.js";

/** @type {[number, string][]} */
const DEPTHS = [4, 10, 50].map((depth) => [depth, `${depth} generations`]);

/** @import { Kind } from "../../text/kinds.js" */

/** @param {Api.IndividualDetail} profile @param {Kind} kind of its run */
function standingOf({ champion, role }, kind) {
  if (champion) return "crowned";
  return role === "hand" ? kind.zeroRole : role;
}

/** @param {Api.IndividualDetail} profile @param {Kind} kind of its run */
function summary(profile, kind) {
  const { id, run, game_type, features } = profile;
  const rated = profile.rank !== null;
  const where = [
    h("a", { href: `/runs/${run}` }, profile.run_name),
    ` · ${game_type} · ${kind.title(profile)}`,
  ];
  const tools = [
    linkButton("Compare", `/compare/individuals?a=${id}`),
    profile.has_weights && linkButton("Play against it", `/play?by=${id}`),
    linkButton("Play a match", `/matches/new?a=${id}`),
    profile.has_weights &&
      linkButton(
        "Start a run from it",
        url("/new", { start: `individual:${id}`, game_type, features }),
      ),
  ];
  return [
    pageHead([h("span", {}, profile.name), " ", badge(standingOf(profile, kind))], where, tools),
    facts([
      ["Generation", count(profile.generation)],
      ["Origin", profile.origin !== null && originWords(profile)],
      ["Rank", rated && count(profile.rank)],
      ["Tournament Elo", rated && eloText(profile)],
      ["Won / drawn / lost", rated && record(profile)],
    ]),
    profile.formats.length > 0 &&
      h(
        "div",
        { class: "row" },
        h("span", { class: "muted" }, "Download"),
        weightsDownloads(`/api/individuals/${id}/weights`, profile.formats),
        profile.formats.length === 1 &&
          h(
            "span",
            { class: "note" },
            `Only JSON can hold ${profile.network ? "a network" : "search margins"}.`,
          ),
      ),
  ];
}

/** Ancestors in rows, by how many steps back they first appear. @param {Api.Individual[]} family itself first */
function lineage([self, ...ancestors]) {
  if (self.parents.length === 0)
    return nothing(
      self.origin === "fit" || self.origin === "immigrant"
        ? "It has no parents: it was fitted to the run's games."
        : "It has no parents: it was given to the run.",
    );
  const unplaced = new Map(ancestors.map((each) => [each.id, each]));
  /** @type {HTMLElement[]} */
  const rows = [];
  for (let level = [self]; unplaced.size && level.length;) {
    const ids = [...new Set(level.flatMap((each) => each.parents))];
    level = ids.flatMap((id) => unplaced.get(id) ?? []);
    for (const id of ids) unplaced.delete(id);
    const chips = level.map((each) =>
      h(
        "a",
        { class: "chip", href: `/individuals/${each.id}`, title: originWords(each) },
        each.name,
        each.elo !== null && h("small", {}, elo(each.elo)),
      ),
    );
    const title = ["Parents", "Grandparents"][rows.length] ?? `${rows.length + 1} steps back`;
    const size =
      level.length < ids.length
        ? `${level.length} of ${ids.length}`
        : counted(ids.length, "individual");
    if (level.length)
      rows.push(
        h(
          "details",
          { open: rows.length === 0 || level.length < 9 },
          h("summary", {}, `${title} `, h("small", {}, size)),
          h("div", { class: "chips" }, chips),
        ),
      );
  }
  return rows;
}

/** @type {import("../../app/router.js").Page} */
export async function individualPage(view) {
  const first = await api.individual(view.id);
  const { id, run } = first;
  const kind = kindOf(await api.run(run));
  view.setTitle(first.name);
  const [head, family] = [h("div", { class: "run-head" }), h("div")];
  const cards = weightsCards(kind);
  const contests = table({
    name: "contests",
    columns: contestColumns,
    empty: "It has played no challenge, ladder contest, proof or match.",
    fold: 10,
  });

  /** @param {Api.IndividualDetail} profile */
  function draw(profile) {
    patch(head, summary(profile, kind));
    cards.update(profile);
    contests.update(profile.contests);
  }

  const [games, refreshFamily] = await Promise.all([
    gamesTable(view, { run }, () => ({ individual: id, result: param("result") }), 10),
    view.follow(
      () => api.ancestry(id, numberParam("depth") ?? 4),
      (all) => patch(family, lineage(all)),
      { on: [], run },
    ),
    view.follow(() => api.individual(id), draw, {
      on: ["champion", "generation", "match"],
      run,
      every: 5000,
    }),
  ]);
  const depth = labelled("Back", paramSelect("depth", DEPTHS, refreshFamily));
  return [
    head,
    ...cards.pictures,
    ...cards.tables,
    card(
      {
        title: "Contests",
        note: "The newest 50 that it played in. Results are from the side of the first named.",
      },
      contests.node,
    ),
    card(
      { title: "Ancestry", note: "Each with its Elo in its own tournament.", tools: depth },
      family,
    ),
    card(
      {
        title: "Games",
        tools: [
          resultFilter(games.restart),
          linkButton("More filters", `/runs/${run}/games?individual=${id}`, "small"),
        ],
      },
      games.node,
    ),
  ];
}
