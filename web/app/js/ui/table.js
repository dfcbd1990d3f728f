// Tables that sort by any column and download as CSV. The order is kept in the address.

import { param, setParams } from "../app/address.js";
import { count } from "../text/numbers.js";
import { h, patch } from "./dom.js";
import { download, downloadCsv } from "./files.js";
import { button, nothing } from "./parts.js";

/** @import { Value } from "../text/csv.js" */

/**
 * @template R
 * @typedef {object} Column
 * @property {string} label
 * @property {(row: R) => Value} value what is sorted by and downloaded
 * @property {(row: R) => import("./dom.js").Child} [show] the cell, if not the value itself
 * @property {(value: number | null) => string} [format] makes it a column of numbers
 * @property {"prose" | "csv" | "picture"} [kind] wraps; is only in the file; or has no order
 * @property {string} [key] its name in the address, if not its label
 * @property {string} [help]
 */

/**
 * @template R
 * @typedef {object} TableOptions
 * @property {string} name of its order and its fold in the address
 * @property {() => string} [file] what the file is called after the page's subject, if not `name`
 * @property {Column<R>[]} columns
 * @property {string} empty what to say when there are no rows
 * @property {number} [fold] how many rows to show until asked for all
 * @property {() => string} [csv] the address of the file, where the server holds more rows
 * @property {() => void} [more] loads another page
 * @property {() => void} [sorted] called when the order changes
 */

const collator = new Intl.Collator("en", { numeric: true });

/** @param {Value} a @param {Value} b @param {number} sign */
function compare(a, b, sign) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  if (typeof a === "number" && typeof b === "number") return sign * (a - b);
  return sign * collator.compare(String(a), String(b));
}

/** @param {{label: string, key?: string}} column */
const keyOf = (column) => column.key ?? column.label.toLowerCase().replace(/\W+/g, "_");

/** The order that the address asks of a table. @param {string} name */
export function orderOf(name) {
  const text = param(`${name}_by`) ?? "";
  return { key: text.replace(/^-/, ""), descending: text.startsWith("-") };
}

/** @template R @param {TableOptions<R>} options */
export function table({
  name,
  file = () => name,
  columns,
  empty,
  fold = Infinity,
  csv,
  more,
  sorted,
}) {
  const node = h("div", { class: "table" });
  const visible = columns.filter((column) => column.kind !== "csv");
  /** @type {R[]} */
  let rows = [];
  let hasMore = false;
  const mostShown = () => (param(`${name}_rows`) === "all" ? Infinity : fold);

  function inOrder() {
    const { key, descending } = orderOf(name);
    const column = columns.find((column) => keyOf(column) === key);
    if (!column) return rows;
    return rows.toSorted((a, b) => compare(column.value(a), column.value(b), descending ? -1 : 1));
  }

  /** @param {Column<R>} column */
  function heading(column) {
    if (column.kind === "picture") return h("th", { scope: "col" }, column.label);
    const { key, descending } = orderOf(name);
    const active = key === keyOf(column);
    const sort = () => {
      const down = active ? !descending : Boolean(column.format);
      setParams({ [`${name}_by`]: (down ? "-" : "") + keyOf(column) });
      draw();
      sorted?.();
    };
    return h(
      "th",
      {
        scope: "col",
        class: column.format && "number",
        "aria-sort": active && (descending ? "descending" : "ascending"),
      },
      button(column.label, sort, { title: column.help }),
    );
  }

  /** @param {Column<R>} column @param {R} row */
  function cell({ label, value, show, format, kind }, row) {
    const plain = value(row);
    const content = show?.(row) ?? (format && typeof plain !== "string" ? format(plain) : plain);
    return h("td", { class: format ? "number" : kind, "data-label": label }, content);
  }

  function footer() {
    const lines = () => inOrder().map((row) => columns.map((column) => column.value(row)));
    const save = () => downloadCsv(file(), [columns.map(keyOf), ...lines()]);
    const unfold = () => {
      setParams({ [`${name}_rows`]: "all" });
      draw();
    };
    return h(
      "footer",
      { class: "row" },
      rows.length > mostShown() &&
        button(`Show all ${count(rows.length)}`, unfold, { class: "small" }),
      hasMore && more && button("Show more", more, { class: "small" }),
      csv
        ? download("Download CSV", csv(), { kind: "quiet" })
        : button("Download CSV", save, { class: "quiet" }),
    );
  }

  function draw() {
    if (rows.length === 0 && !hasMore) return patch(node, nothing(empty));
    const body = inOrder()
      .slice(0, mostShown())
      .map((row) =>
        h(
          "tr",
          {},
          visible.map((column) => cell(column, row)),
        ),
      );
    const grid = h(
      "table",
      {},
      h("thead", {}, h("tr", {}, visible.map(heading))),
      h("tbody", {}, body),
    );
    patch(node, h("div", { class: "scroll" }, grid), footer());
  }

  /** @param {R[]} fresh @param {boolean} [morePages] */
  function update(fresh, morePages = false) {
    [rows, hasMore] = [fresh, morePages];
    draw();
  }

  return { node, update };
}
