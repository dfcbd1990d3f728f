// A table over a list that the server hands out a page at a time.

import { table } from "./table.js";

/** @import { Pages } from "../api/http.js" */

/**
 * Back brings the same pages again. A `still` list follows its source only while it is empty,
 * and Back brings its very rows.
 * @template R
 * @param {import("../app/view.js").View} view
 * @param {import("./table.js").TableOptions<R> & {still?: boolean}} options
 * @param {(pages: number) => Promise<Pages<R>>} load
 * @param {import("../app/view.js").Freshness} freshness
 */
export async function pagedTable(view, options, load, freshness) {
  /** @type {{pages: number, list?: Pages<R>}} */
  const shown = await view.keep(options.name, () => ({ pages: 1 }));
  const isLive = () => !options.still || !(shown.list?.rows.length || shown.list?.more);
  /** @param {number} pages */
  function show(pages) {
    shown.pages = pages;
    refresh();
  }
  const { node, update } = table({ ...options, more: () => show(shown.pages + 1) });
  let recalled = isLive() ? undefined : shown.list;

  /** @param {Pages<R>} list */
  function draw(list) {
    recalled = undefined;
    shown.list = list;
    update(list.rows, list.more);
  }

  const read = async () => recalled ?? load(shown.pages);
  const refresh = await view.follow(read, draw, { ...freshness, when: isLive });
  /** Goes back to the first page, after a change of filter or order. */
  const restart = () => show(1);
  return { node, restart };
}
