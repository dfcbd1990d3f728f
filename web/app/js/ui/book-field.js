// Chooses a book of openings: one that the server lists, or an upload.

import { setOptions } from "./controls.js";
import { h } from "./dom.js";
import { field } from "./form.js";
import { readUpload, UPLOAD } from "./uploads.js";

/**
 * @param {{key: string, label: string, help: string}} about
 * @param {string} none what it means to choose no book
 * @param {string[]} files those that the operator allows
 */
export function bookField(about, none, files) {
  const menu = h("select");
  /** @type {[string, string][]} */
  const listed = files.map((path) => [path, path]);
  setOptions(menu, [["", none], [UPLOAD, "Upload a book…"], ...listed], null);
  const file = h("input", { type: "file", "aria-label": "Book file", hidden: true });
  menu.onchange = () => (file.hidden = menu.value !== UPLOAD);
  return {
    key: about.key,
    node: field(about, menu, h("div", { class: "players" }, menu, file)),
    read: async () =>
      menu.value === UPLOAD ? readUpload(file, about.key) : menu.value || undefined,
    /** @param {unknown} path */
    write: (path) => (menu.value = String(path ?? "")),
    isSet: () => menu.value !== "",
  };
}
