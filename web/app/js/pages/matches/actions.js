// The buttons that change a match. The event that each change causes redraws the page.

import * as api from "../../api/routes.js";
import { navigate } from "../../app/address.js";
import { counted } from "../../text/numbers.js";
import { dialog } from "../../ui/dialog.js";
import { numberField } from "../../ui/form.js";
import { control, nameAndShareControl, stateControls } from "../../ui/steering.js";

/** @param {Api.MatchSummary} match */
function extend(match) {
  const more = numberField({ key: "pairs", label: "More pairs" }, match.pairs);
  const each = match.entrants.length > 2 ? " for each two players that meet" : "";
  const note = `It is set to play ${counted(match.pairs, "pair")}${each}. A finished match carries on from where it ended.`;
  dialog({ title: "Extend this match", note, action: "Extend" }, [more.node], () =>
    api.actOnMatch(match.id, "extend", { pairs: more.value() }),
  );
}

/** @param {Api.MatchSummary} match */
function remove(match) {
  const note = `${match.name} and its ${counted(match.games, "game")} will be gone for good.`;
  dialog({ title: "Delete this match?", note, action: "Delete", danger: true }, [], async () => {
    await api.deleteMatch(match.id);
    navigate("/matches");
  });
}

/** @param {Api.MatchSummary} match */
export function matchActions(match) {
  const { id, state } = match;
  return [
    ...stateControls(state, (action) => api.actOnMatch(id, action), {
      title: "Stop this match?",
      note: "Its games are kept, and you can resume it later.",
    }),
    control("Extend", () => extend(match), { hidden: Boolean(match.sprt?.verdict) }),
    nameAndShareControl(match, (change) => api.changeMatch(id, change)),
    control("Delete", () => remove(match), { disabled: state === "running" }),
  ];
}
