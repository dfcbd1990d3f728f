// Questions asked in front of the page.

import { h } from "./dom.js";
import { field, form } from "./form.js";
import { button } from "./parts.js";
import { toast, toastError } from "./toast.js";

/**
 * Stays open, showing any error, until `submit` succeeds or the user cancels. A request cannot be
 * called back, so there is no cancelling while one is under way.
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
  const cancel = button("Cancel", close);
  const confirm = h("button", { class: danger ? "danger" : "primary" }, action);
  let wasForcedShut = false;

  async function carryOut() {
    cancel.disabled = true;
    confirm.textContent = "Working…";
    try {
      await submit();
      if (wasForcedShut) toast(`Too late to cancel: “${action}” was carried out.`);
      close();
    } catch (error) {
      if (node.open) throw error;
      toastError(error);
    } finally {
      cancel.disabled = false;
      confirm.textContent = action;
    }
  }

  node.oncancel = (event) => {
    if (!cancel.disabled) return;
    event.preventDefault();
    // A browser lets a page refuse only the first Escape.
    wasForcedShut = !event.cancelable;
  };
  node.append(form(carryOut, fields, [cancel, confirm]));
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
