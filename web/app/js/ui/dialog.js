// Questions asked in front of the page.

import { h } from "./dom.js";
import { field, form } from "./form.js";
import { button } from "./parts.js";

/**
 * Stays open, showing any error, until `submit` succeeds or the user cancels.
 * @param {{title: string, note: string, action: string, danger?: boolean}} words
 * @param {Node[]} fields
 * @param {() => Promise<unknown>} submit
 * @returns {Promise<void>} when it closes
 */
export function dialog({ title, note, action, danger }, fields, submit) {
  const node = h(
    "dialog",
    { "aria-label": title },
    h("h2", {}, title),
    h("p", { class: "note" }, note),
  );
  const close = () => node.close();
  const buttons = [
    button("Cancel", close),
    h("button", { class: danger ? "danger" : "primary" }, action),
  ];
  node.append(form(() => submit().then(close), fields, buttons));
  document.body.append(node);
  node.showModal();
  addEventListener("popstate", close);
  return new Promise((resolve) => {
    node.onclose = () => {
      removeEventListener("popstate", close);
      node.remove();
      resolve();
    };
  });
}

/** @type {import("../api/http.js").TokenPrompt} */
export async function askForToken(refused) {
  /** @type {string | null} */
  let token = null;
  const input = h("input", {
    type: "password",
    required: true,
    pattern: "[ -~]+",
    autocomplete: "current-password",
  });
  const note = refused
    ? "The server refused that token. Try again."
    : "Anyone may look, but changes need this server's token.";
  const help = "The value of HIVETUNE_TOKEN. This page forgets it when you close or reload it.";
  await dialog(
    { title: "Token needed", note, action: "Continue" },
    [field({ key: "token", label: "Token", help }, input)],
    async () => (token = input.value.trim()),
  );
  return token;
}
