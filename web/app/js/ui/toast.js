// Brief messages at the foot of the window.

import { messageOf } from "../text/words.js";
import { byId, h } from "./dom.js";

/** @param {string} message @param {"done" | "failed"} [kind] */
export function toast(message, kind = "done") {
  const node = h("p", { class: `toast ${kind}` }, message);
  byId("toasts").replaceChildren(node);
  setTimeout(() => node.remove(), kind === "failed" ? 10_000 : 3000);
}

/** @param {unknown} error */
export function toastError(error) {
  toast(messageOf(error), "failed");
}

/** @param {string} text @param {string} what */
export async function copy(text, what) {
  // The clipboard API is missing on plain HTTP away from localhost, where many servers are.
  if (!navigator.clipboard) return void prompt(`Copy the ${what}:`, text);
  await navigator.clipboard.writeText(text).then(() => toast(`Copied the ${what}.`), toastError);
}
