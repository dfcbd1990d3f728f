// What starts an outside engine with its tuned values, as plain text to copy.

import { h } from "../../ui/dom.js";
import { download } from "../../ui/files.js";
import { button, card } from "../../ui/parts.js";
import { copy } from "../../ui/toast.js";

/** @import { Child } from "../../ui/dom.js" */

/** @param {string} title @param {Child} note @param {Child} tool @param {Child} [body] */
const step = (title, note, tool, body) =>
  h(
    "div",
    { class: "step", role: "group", "aria-label": title },
    h(
      "div",
      { class: "row spread" },
      h("div", {}, h("h3", {}, title), h("p", { class: "note" }, note)),
      tool,
    ),
    body,
  );

/** @param {string} title @param {Child} note @param {string} text */
function pasteable(title, note, text) {
  const what = title.toLowerCase();
  const tool = button("Copy", () => copy(text, what), {
    class: "small",
    "aria-label": `Copy the ${what}`,
  });
  return step(title, note, tool, h("pre", { tabindex: 0 }, text));
}

/** It is built anew for each reading. @param {Api.IndividualDetail} profile */
export function launchCard({ id, launch }) {
  if (!launch) return null;
  const { command, file, directory, hidden_variables: hidden, option_commands, params } = launch;
  const folder = directory ? `the engine's folder, ${directory}` : "the folder where you run it";
  const steps = [
    file &&
      step(
        "Filled-in file",
        `The command reads it from ${folder}.`,
        download(`Download ${file}`, `/api/individuals/${id}/engine-file`),
      ),
    pasteable(
      "Command",
      hidden.length > 0
        ? `First export ${hidden.join(", ")} in your shell. A variable's value may be secret, so no page shows it.`
        : "For a shell like the server's.",
      command,
    ),
    option_commands.length > 0 &&
      pasteable("UHP options", "Send it these once it runs.", option_commands.join("\n")),
    params && pasteable("Values", "All of them, in the form of {params}.", params),
  ];
  return card({ title: "Start this engine" }, h("div", { class: "stack" }, steps));
}
