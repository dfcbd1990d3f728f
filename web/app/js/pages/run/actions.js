// The buttons that change a run. The event that each change causes redraws the page.

import * as api from "../../api/routes.js";
import { navigate } from "../../app/address.js";
import { kindOf } from "../../text/kinds.js";
import { bytes, count } from "../../text/numbers.js";
import { dialog } from "../../ui/dialog.js";
import { nameField, numberField } from "../../ui/form.js";
import { linkButton } from "../../ui/parts.js";
import { control, nameAndShareControl, stateControls } from "../../ui/steering.js";
import { extendControl } from "./extend.js";
import { limitsControl } from "./limits.js";
import { measureButton } from "./measuring.js";

/** @param {Api.Run} run */
function clone(run) {
  const name = nameField(`${run.name} (copy)`);
  const help = "The same seed plays the same games again.";
  const seed = numberField(
    { key: "seed", label: "Seed", help },
    Number.isSafeInteger(run.seed + 1) ? run.seed + 1 : 1,
    0,
  );
  const note = "Starts a new run from the beginning, with the same settings, players and book.";
  dialog({ title: "Clone this run", note, action: "Clone" }, [name.node, seed.node], async () => {
    const copy = await api.actOnRun(run.id, "clone", { name: name.value(), seed: seed.value() });
    navigate(`/runs/${copy.id}`);
  });
}

/** @param {Api.Run} run */
function remove(run) {
  const note = `${run.name}, its champion and its ${count(run.games)} games will be gone for good. That frees about ${bytes(run.disk.used_bytes)}.`;
  dialog({ title: "Delete this run?", note, action: "Delete", danger: true }, [], async () => {
    await api.deleteRun(run.id);
    navigate("/");
  });
}

/** @param {Api.Run} run @param {() => void} reread */
export function runActions(run, reread) {
  const { id, state } = run;
  return [
    ...stateControls(state, (action) => api.actOnRun(id, action), {
      title: "Stop this run?",
      note: "Its champion and games are kept, and you can resume it later.",
    }),
    run.champion &&
      kindOf(run).hasModels &&
      linkButton("Play the champion", `/play?by=${run.champion.id}`),
    measureButton(run, reread),
    extendControl(run),
    limitsControl(run),
    control("Clone", () => clone(run)),
    nameAndShareControl(run, (change) => api.changeRun(id, change)),
    control("Delete", () => remove(run), { disabled: state === "running" }),
  ];
}
