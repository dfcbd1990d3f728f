// Files that the browser saves.

import { hasContent } from "../api/http.js";
import { csvText } from "../text/csv.js";
import { h } from "./dom.js";
import { attempt } from "./toast.js";

/** @param {string} href @param {string} [name] if not the server's */
const save = (href, name = "") => h("a", { href, download: name }).click();

/**
 * A link to a file on the server. A browser says little of a download that is refused, and
 * nothing of an empty one, so the file is tried first.
 * @param {import("./dom.js").Child} label @param {string} href
 * @param {{kind?: string, empty?: string}} [options] its class, and why the file may be empty
 */
export function download(label, href, { kind = "small", empty = "The file is empty." } = {}) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    event.preventDefault();
    attempt(async () => {
      if (!(await hasContent(href))) throw new Error(empty);
      save(href);
    });
  }
  return h("a", { class: `button ${kind}`, href, download: true, onclick }, label);
}

/** Such as "night-3-standings-12": the name and the id of what the page is about, then what the file holds. @param {string} name */
function fileName(name) {
  const subject = document.title.split(" · ")[0].slice(0, 60);
  const parts = [subject, location.pathname.match(/\d+/)?.[0], name];
  const words = parts.join(" ").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const isRepeat = (/** @type {string} */ word, /** @type {number} */ i) =>
    word.toLowerCase() === words[i - 1]?.toLowerCase();
  return words.filter((word, i) => !isRepeat(word, i)).join("-");
}

/** @param {string} name of what the rows are @param {import("../text/csv.js").Value[][]} rows */
export function downloadCsv(name, rows) {
  // Excel takes a file for UTF-8 only if it starts with a byte-order mark.
  downloadBlob(name, "csv", new Blob(["\ufeff", csvText(rows)], { type: "text/csv" }));
}

/** @param {string} name of what the file holds @param {string} extension @param {Blob} content */
export function downloadBlob(name, extension, content) {
  const href = URL.createObjectURL(content);
  save(href, `${fileName(name)}.${extension}`);
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
