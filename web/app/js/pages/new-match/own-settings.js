// The name, the search and the engine options that one player of a new match has for itself.

import { ApiError } from "../../api/http.js";
import { settingText } from "../../text/players.js";
import { labelled } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { showPart } from "../../ui/form.js";
import { menuOf, valueOf, WHOLE } from "./inputs.js";
import { LIMITS } from "./search.js";

/** @param {string} key @param {string} label @param {import("../../ui/dom.js").Attributes} attributes */
function setting(key, label, attributes) {
  const input = h("input", attributes);
  return { key, input, node: labelled(label, input) };
}

/**
 * Such as ` @Threads=2 @Ponder=false`.
 * @param {string} text as typed @param {string} prefix of each name @param {string} field the one to blame
 */
function engineSettings(text, prefix, field) {
  const words = text.replace(/\s*[=:]\s*/g, "=").match(/[^\s,;]+/g) ?? [];
  const written = words.map((word) => {
    const [, name, value] = word.match(/^@?([^=]+)=([^=]+)$/) ?? [];
    if (!name)
      throw new ApiError(422, `Write each engine setting as NAME=VALUE, not as “${word}”.`, field);
    return settingText(prefix + name, value.replace("−", "-"));
  });
  return written.join("");
}

/** @param {() => string} player how the chosen player is written @param {Api.Settings} settings */
export function ownSettings(player, { engine_values }) {
  const name = setting("name", "Own name", { placeholder: "Automatic", class: "own-name" });
  const kind = menuOf([
    ["", "As the match"],
    ...LIMITS.map(({ key, name }) => /** @type {[string, string]} */ ([key, name])),
  ]);
  const kindNode = labelled("Own limit", kind);
  const limits = LIMITS.map(({ key, label, attributes }) =>
    setting(key, label, { ...attributes, required: true, pattern: ".*\\S.*" }),
  );
  const quiescence = setting("quiescence", "Own quiescence", {
    ...WHOLE,
    min: 0,
    placeholder: "As the match",
    class: "own-quiescence",
  });

  const options = setting("", "Engine options", {
    placeholder: "None, or NAME=VALUE …",
    title: "Such as Threads=2 Ponder=false. A value is a number, true or false.",
    spellcheck: "false",
    class: "own-options",
  });

  const values = setting("", "Parameters", {
    placeholder: "NAME=VALUE …",
    title: "What the placeholders of its command stand for.",
    spellcheck: "false",
    class: "own-options",
  });
  /** The player whose starting values were last filled in. */
  let filledFor = "";

  /** Shows only the settings that the player has a use for. */
  function show() {
    const searches = player() !== "random";
    showPart(kindNode, searches);
    for (const { key, node } of limits) showPart(node, searches && key === kind.value);
    const isEngine = player().startsWith("uhp:");
    showPart(quiescence.node, searches && !isEngine);
    showPart(options.node, isEngine);
    const starts = engine_values[player()];
    showPart(values.node, starts !== undefined);
    if (!starts || filledFor === player()) return;
    filledFor = player();
    values.input.value = starts.map(({ name, value }) => `${name}=${value}`).join(" ");
  }
  kind.onchange = show;

  /** What follows the player's own text, such as ` @depth=3 @name='new one'`. @param {string} field the one to blame */
  function read(field) {
    let text = options.input.disabled ? "" : engineSettings(options.input.value, "", field);
    if (!values.input.disabled) {
      if (valueOf(values.input) === undefined)
        throw new ApiError(422, "This engine needs its parameters, each as NAME=VALUE.", field);
      text += engineSettings(values.input.value, "param.", field);
    }
    for (const { key, input } of [...limits, quiescence, name]) {
      const value = input.disabled ? undefined : valueOf(input);
      if (value !== undefined) text += settingText(key, value);
    }
    return text;
  }

  return {
    nodes: [
      name.node,
      kindNode,
      ...limits.map(({ node }) => node),
      quiescence.node,
      values.node,
      options.node,
    ],
    show,
    read,
  };
}
