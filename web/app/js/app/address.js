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
  history.replaceState(history.state, "", url(location.pathname, { ...current, ...changes }));
}

/** Goes to another page. @param {string} address */
export function navigate(address) {
  history.replaceState({ ...history.state, scroll: scrollY }, "");
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
