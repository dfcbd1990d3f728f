// The controls that a run and a match both have.

import { dialog } from "./dialog.js";
import { nameField, numberField } from "./form.js";
import { button } from "./parts.js";
import { attempt } from "./toast.js";

/**
 * A button of a page's heading. The first click of a double click may change what is under the
 * pointer, so the second is ignored.
 * @param {string} label @param {() => unknown} action @param {import("./dom.js").Attributes} [attributes]
 */
export function control(label, action, attributes) {
  const onclick = (/** @type {MouseEvent} */ event) => event.detail > 1 || action();
  return button(label, action, { ...attributes, onclick });
}

/**
 * Pause or Resume, and Stop. They keep their places until the run or match has finished.
 * @param {string} state @param {(action: string) => Promise<unknown>} act
 * @param {{title: string, note: string}} question asked before a stop
 */
export function stateControls(state, act, question) {
  const [label, action] = state === "running" ? ["Pause", "pause"] : ["Resume", "resume"];
  const stop = () => dialog({ ...question, action: "Stop" }, [], () => act("stop"));
  const hidden = state === "finished";
  return [
    control(label, () => attempt(() => act(action)), { class: "pause", hidden }),
    control("Stop", stop, { hidden, disabled: state === "stopped" }),
  ];
}

/**
 * It sends only what the user has edited, since someone else may have changed the rest.
 * @param {{name: string, share: number}} now @param {(change: object) => Promise<unknown>} save
 */
export function nameAndShareControl(now, save) {
  /** @template T @param {T} value @param {T} before */
  const ifEdited = (value, before) => (value === before ? undefined : value);

  function edit() {
    const name = nameField(now.name);
    const help = "Share 2 gets twice the workers' time of a run or a match with share 1.";
    const share = numberField({ key: "share", label: "Share", help }, now.share);
    const words = { title: "Name and share", note: "Neither changes any result.", action: "Save" };
    dialog(words, [name.node, share.node], () =>
      save({ name: ifEdited(name.value(), now.name), share: ifEdited(share.value(), now.share) }),
    );
  }

  return control("Name and share", edit);
}
