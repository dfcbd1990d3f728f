// How long the players of a new match may think.

import { showPart } from "../../ui/form.js";
import { DECIMAL, inputField, menuField, WHOLE } from "./inputs.js";

/** Each kind of limit. `key` names it in a request, and after a player's `@`. */
export const LIMITS = [
  { key: "depth", name: "Depth", label: "Search depth", attributes: WHOLE, help: "In plies." },
  {
    key: "nodes",
    name: "Nodes",
    label: "Nodes a move",
    attributes: WHOLE,
    help: "Outside engines have no such limit.",
  },
  {
    key: "time",
    name: "Time a move",
    label: "Seconds a move",
    attributes: DECIMAL,
    help: "Such games cannot be reproduced.",
  },
  {
    key: "tc",
    name: "Game clock",
    label: "Game clock",
    attributes: { placeholder: "60+1" },
    help: "Seconds for the game + seconds added for each move. Such games cannot be reproduced.",
  },
];

/** @returns {import("./inputs.js").Section} */
export function searchSection() {
  const kind = menuField(
    { key: "", label: "Limit", help: "For every player that has no limit of its own." },
    LIMITS.map(({ key, name }) => [key, name]),
  );
  const limits = LIMITS.map(({ key, label, attributes, help }) => {
    const about = { key: key === "tc" ? key : `search.${key}`, label, help };
    return inputField(about, { ...attributes, required: true, value: key === "depth" && 2 });
  });
  const quiescence = inputField(
    {
      key: "search.quiescence",
      label: "Quiescence",
      help: "Further plies that follow up moves next to the enemy queen. Not for outside engines.",
    },
    { ...WHOLE, min: 0, placeholder: 2 },
  );

  const searchKind = menuField(
    {
      key: "search.kind",
      label: "Search",
      help: "The selective search skips unpromising moves. Not for outside engines.",
    },
    [
      ["", "Selective on a clock, else exact"],
      ["exact", "Exact"],
      ["selective", "Selective"],
    ],
  );

  function show() {
    limits.forEach(({ node }, i) => showPart(node, i === kind.menu.selectedIndex));
  }
  kind.menu.onchange = show;
  show();

  function read() {
    const limit = limits[kind.menu.selectedIndex].value();
    const search = { quiescence: quiescence.value(), kind: searchKind.menu.value || undefined };
    if (kind.menu.value === "tc") return { tc: limit ?? "", search };
    return { search: { [kind.menu.value]: limit, ...search } };
  }

  return { nodes: [kind, ...limits, quiescence, searchKind].map(({ node }) => node), read };
}
