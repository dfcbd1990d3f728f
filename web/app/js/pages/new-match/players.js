// The players of a new match. Every row that shows is one of them.

import { h } from "../../ui/dom.js";
import { readEach } from "../../ui/form.js";
import { button } from "../../ui/parts.js";
import { playerRow } from "./player.js";

/**
 * @param {import("./player.js").Offer} offer @param {(string | Api.Individual)[]} first
 */
export async function playersSection(offer, first) {
  const list = h("div", { class: "entries" });
  const more = button("Add a player", async () => (await add("")).focus());
  /** @type {Awaited<ReturnType<typeof playerRow>>[]} */
  const rows = [];

  /** One row can be enough, since a folder stands for all of its files. */
  function renumber() {
    rows.forEach((row, index) => row.place(index, rows.length > 1));
  }

  /** @param {string | Api.Individual} player */
  async function add(player) {
    const row = await playerRow(offer, player, () => {
      rows.splice(rows.indexOf(row), 1);
      row.node.remove();
      renumber();
      more.focus();
    });
    rows.push(row);
    list.append(row.node);
    renumber();
    return row;
  }

  for (const player of first) await add(player);

  /** `hand` stands in for a player at fault, so that the others keep their places. */
  async function read() {
    const { values, faults } = await readEach(rows.map((row) => row.read));
    return { players: values.map((player) => player ?? "hand"), faults };
  }

  return { nodes: [list, more], read };
}
