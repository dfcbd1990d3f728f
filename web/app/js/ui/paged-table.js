// Tables over lists that the server hands out a page at a time.

import { getPage } from "../api/http.js";
import { h, patch } from "./dom.js";
import { button } from "./parts.js";
import { table } from "./table.js";

/** @import { Pages } from "../api/http.js" */
/** @import { Freshness, View } from "../app/view.js" */
/** @import { TableOptions } from "./table.js" */

/**
 * The list with the rows that follow its last. New rows may have pushed those that it has onto
 * later pages.
 * @template {{id: number}} R @param {Pages<R>} list @returns {Promise<Pages<R>>}
 */
async function withOlderRows(list) {
  const oldest = list.rows.at(-1)?.id ?? Infinity;
  let { next } = list;
  while (next) {
    /** @type {Pages<R>} */
    const page = await getPage(next);
    const older = page.rows.filter(({ id }) => id < oldest);
    if (older.length > 0) return { ...page, rows: [...list.rows, ...older] };
    next = page.next;
  }
  return { ...list, next };
}

/**
 * A list that has the newest rows first. It follows its source until "Show more" is pressed, or
 * if it is `still` until it has a row. From then on its rows stay, and Back brings them again.
 * @template {{id: number}} R
 * @param {View} view @param {TableOptions<R> & {still?: boolean}} options
 * @param {() => Promise<Pages<R>>} load its first page
 * @param {Freshness} freshness
 */
export async function pagedTable(view, options, load, freshness) {
  /** @type {{held?: Pages<R>}} */
  const memory = await view.keep(options.name, () => ({}));
  /** @type {Pages<R>} */
  let shown;
  /** What the user has asked for since the last read began. @type {"older" | "newest" | null} */
  let wish = null;
  const rows = table({ ...options, more: () => ask("older") });
  const notice = h("div");

  /** @param {"older" | "newest"} wanted */
  function ask(wanted) {
    wish = wish === "newest" ? wish : wanted;
    refresh();
  }

  async function read() {
    const wanted = wish;
    wish = null;
    if (wanted === "newest") memory.held = undefined;
    if (wanted === "older") memory.held = await withOlderRows(shown);
    let list = memory.held ?? (await load());
    // A search of a large run may find nothing on its first pages.
    if (list.rows.length === 0) list = await withOlderRows(list);
    if (options.still && (list.rows.length > 0 || list.next)) memory.held = list;
    return list;
  }

  /** @param {Pages<R>} list */
  function draw(list) {
    shown = list;
    rows.update(list.rows, Boolean(list.next));
    const isPaused = Boolean(memory.held) && !options.still;
    notice.hidden = !isPaused;
    const words = h("p", { class: "note" }, "The list stands still while it shows older rows.");
    const back = button("Show the newest", restart, { class: "small" });
    patch(notice, h("div", { class: "row" }, words, back));
  }

  /** Goes back to the first page, as after a change of filter. */
  const restart = () => ask("newest");
  const refresh = await view.follow(read, draw, { ...freshness, when: () => !memory.held });
  return { node: h("div", { class: "stack" }, rows.node, notice), restart };
}

/**
 * A list that the server ranks. Its rows change places, so all of its pages are read again.
 * @template R
 * @param {View} view @param {TableOptions<R>} options
 * @param {(pages: number) => Promise<Pages<R>>} load its first pages
 * @param {Freshness} freshness
 */
export async function rankedTable(view, options, load, freshness) {
  const memory = await view.keep(options.name, () => ({ pages: 1 }));
  /** @param {number} pages */
  function show(pages) {
    memory.pages = pages;
    refresh();
  }
  const rows = table({ ...options, more: () => show(memory.pages + 1), sorted: () => show(1) });
  /** @param {Pages<R>} list */
  const draw = (list) => rows.update(list.rows, Boolean(list.next));
  const refresh = await view.follow(() => load(memory.pages), draw, freshness);
  return rows.node;
}
