// Chooses the model that judges a position or plays against the user.

import * as api from "../../api/routes.js";
import { numberParam } from "../../app/address.js";
import { kindOf } from "../../text/kinds.js";
import { labelled, paramSelect } from "../../ui/controls.js";

/**
 * The built-in champion, that of each run that has models, and the individual in the address.
 * @param {string} label @param {() => void} changed
 */
export async function judgeChoice(label, changed) {
  const id = numberParam("by");
  const [runs, given] = await Promise.all([api.runs(), id === null ? null : api.individual(id)]);
  /** @type {import("../../ui/controls.js").Option[]} */
  const options = [["", "The built-in champion"]];
  for (const run of runs) {
    if (run.champion && kindOf(run).hasModels)
      options.push([run.champion.id, `The champion of run #${run.id}, ${run.name}`]);
  }
  if (given && !options.some(([value]) => value === given.id))
    options.push([given.id, `${given.name} of run #${given.run}`]);
  const menu = paramSelect("by", options, changed);
  const name = () => menu.selectedOptions[0].text.replace(/^The /, "").split(",")[0];
  return { node: labelled(label, menu), given, name, id: () => numberParam("by") };
}
