// A table over a list that the server hands out a page at a time.

import { table } from "./table.js";

/**
 * @template R
 * @param {import("../app/view.js").View} view
 * @param {import("./table.js").TableOptions<R>} options
 * @param {(pages: number) => Promise<import("../api/http.js").Pages<R>>} load
 * @param {import("../app/view.js").Freshness} freshness
 */
export async function pagedTable(view, options, load, freshness) {
  let pages = 1;
  const more = () => {
    pages++;
    refresh();
  };
  const { node, update } = table({ ...options, more });
  const refresh = await view.follow(
    () => load(pages),
    (list) => update(list.rows, list.more),
    freshness,
  );
  /** Goes back to the first page, after a change of filter or order. */
  const restart = () => {
    pages = 1;
    refresh();
  };
  return { node, restart };
}
