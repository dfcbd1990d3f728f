// The address bar holds what a page shows, so that any view can be linked to or reloaded.

import { url } from "../api/http.js";

/** @param {string} key */
export function param(key) {
  return new URLSearchParams(location.search).get(key);
}

/** A whole number from the address, or null. @param {string} key */
export function numberParam(key) {
  const text = param(key) ?? "";
  return /^\d{1,15}$/.test(text) ? Number(text) : null;
}

/** The distinct items of a list in the address. @param {string} key */
export function listParam(key) {
  const text = param(key);
  return text === null ? null : [...new Set(text.split(",").filter(Boolean))];
}

/** Changes the address in place; null removes a key. @param {import("../api/http.js").Query} changes */
export function setParams(changes) {
  const current = Object.fromEntries(new URLSearchParams(location.search));
  const address = url(location.pathname, { ...current, ...changes }) + location.hash;
  history.replaceState(history.state, "", address);
}

/** What follows the `#`. No server sees it, so it may be as long as a game. */
export const fragment = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {import("../api/http.js").Query} values */
export const fragmentOf = (values) => url("", values).replace("?", "#");

/** Changes what follows the `#` in place. @param {import("../api/http.js").Query} changes */
export function setFragment(changes) {
  const address = location.pathname + location.search + fragmentOf({ ...fragment(), ...changes });
  history.replaceState(history.state, "", address);
}

/** Goes to another page. @param {string} address */
export function navigate(address) {
  history.replaceState({ ...history.state, scroll: scrollY }, "");
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
