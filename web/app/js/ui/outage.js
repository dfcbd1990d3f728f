// Messages that say the server is away. They go when it is back.

import { ApiError } from "../api/http.js";
import { messageOf } from "../text/words.js";
import { h } from "./dom.js";

/** An error's message in an element. @param {unknown} error @param {string} [kind] its class */
export function errorMessage(error, kind) {
  const isOutage = error instanceof ApiError && error.status === 0;
  return h("span", { class: kind, "data-outage": isOutage }, messageOf(error));
}

export function clearOutageMessages() {
  for (const message of document.querySelectorAll("[data-outage]")) message.remove();
}
