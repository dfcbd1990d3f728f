// Brief messages at the foot of the window.

import { byId, h } from "./dom.js";
import { errorMessage } from "./outage.js";

/** @param {HTMLElement} node @param {number} milliseconds */
function show(node, milliseconds) {
  byId("toasts").replaceChildren(node);
  setTimeout(() => node.remove(), milliseconds);
  return node;
}

/** @param {string} message */
export const toast = (message) => show(h("span", { class: "toast" }, message), 3000);

/** @param {unknown} error or its message */
export const toastError = (error) => show(errorMessage(error, "toast failed"), 10_000);

export function clearFailures() {
  byId("toasts").querySelector(".failed")?.remove();
}

/** Does what the user asked. Its failure is shown, and an earlier one no longer. @param {() => Promise<unknown>} action */
export async function attempt(action) {
  clearFailures();
  await action().catch(toastError);
}

/** The clipboard API is missing on plain HTTP away from localhost, where many servers are. @param {string} text */
async function writeToClipboard(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  /** @param {ClipboardEvent} event */
  function supply(event) {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", text);
  }
  document.addEventListener("copy", supply);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", supply);
  if (!isCopied) throw new Error("The browser does not let this page copy.");
}

/** @param {string} text @param {string} what */
export const copy = (text, what) =>
  writeToClipboard(text).then(() => toast(`Copied the ${what}.`), toastError);
