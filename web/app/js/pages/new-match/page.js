// The form for a new match.

import * as api from "../../api/routes.js";
import { navigate, numberParam } from "../../app/address.js";
import { h } from "../../ui/dom.js";
import { form, readEach, refuse } from "../../ui/form.js";
import { card, pageHead } from "../../ui/parts.js";
import { formatSection } from "./format.js";
import { gamesSection } from "./games.js";
import { inputField, WHOLE } from "./inputs.js";
import { playersSection } from "./players.js";
import { searchSection } from "./search.js";

/** @import { Section } from "./inputs.js" */

/** The individual that the address names, or else a built-in player. @param {string} key @param {string} builtIn */
async function firstPlayer(key, builtIn) {
  const id = numberParam(key);
  return id === null ? builtIn : api.individual(id);
}

/** @returns {Section} */
function nameSection() {
  const name = inputField({ key: "name", label: "Name" }, { placeholder: "After its players" });
  const help = "A match with share 2 gets twice the workers' time of a run or match with share 1.";
  const share = inputField({ key: "share", label: "Share", help }, { ...WHOLE, placeholder: 1 });
  return {
    nodes: [name.node, share.node],
    read: () => ({ name: name.value(), share: share.value() }),
  };
}

/** @param {string} title @param {Section} section */
const fieldsCard = (title, { nodes }) => card({ title }, h("div", { class: "fields fill" }, nodes));

async function matchForm() {
  const [settings, runs, ...first] = await Promise.all([
    api.settings(),
    api.runs(),
    firstPlayer("a", "champion"),
    firstPlayer("b", "hand"),
  ]);
  const players = await playersSection({ settings, runs }, first);
  const format = formatSection();
  const search = searchSection();
  const games = gamesSection(settings);
  const name = nameSection();

  /** The request, without what is at fault. */
  async function read() {
    const listed = await players.read();
    const { values, faults } = await readEach(
      [format, search, games, name].map(({ read }) => read),
    );
    return {
      config: Object.assign({ players: listed.players }, ...values),
      faults: [...listed.faults, ...faults],
    };
  }

  async function check() {
    const { config, faults } = await read();
    await refuse(faults, () => api.checkMatch(config));
  }

  async function start() {
    const { config, faults } = await read();
    if (faults.length > 0) return check();
    const match = await api.startMatch(config);
    navigate(`/matches/${match.id}`);
  }

  const note =
    "Results are given from the first player's side. Give a player its own limit to play at odds.";
  const cards = [
    card({ title: "Players", note }, players.nodes),
    fieldsCard("Format and length", format),
    fieldsCard("Search", search),
    fieldsCard("Games", games),
    fieldsCard("Name and share", name),
  ];
  const node = form(start, cards, h("button", { class: "primary" }, "Start match"), check);
  node.className = "long-form";
  return node;
}

/** @type {import("../../app/router.js").Page} */
export async function newMatchPage(view) {
  view.setTitle("New match");
  return [
    pageHead("New match", "Find out who is stronger, and by how much."),
    await view.keep("form", matchForm),
  ];
}
