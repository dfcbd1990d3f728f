// Small pieces that every page is made of.

import { shortened } from "../text/names.js";
import * as numbers from "../text/numbers.js";
import { spaced } from "../text/words.js";
import { h } from "./dom.js";
import { download } from "./files.js";

/** @import { Child } from "./dom.js" */

const OPEN_WARNINGS = 2;

/** @param {{title: string, note?: Child, tools?: Child}} head @param {Child[]} body */
export function card({ title, note, tools }, ...body) {
  return h(
    "section",
    { class: "card", "aria-label": title },
    h(
      "header",
      {},
      h("div", {}, h("h2", {}, title), note && h("p", { class: "note" }, note)),
      tools && h("div", { class: "row" }, tools),
    ),
    ...body,
  );
}

/** @param {Child} title @param {Child} [note] @param {Child} [tools] */
export function pageHead(title, note, tools) {
  return h(
    "header",
    { class: "page-head" },
    h("div", {}, h("h1", {}, title), note && h("p", { class: "note" }, note)),
    tools && h("div", { class: "row" }, tools),
  );
}

/** Links to sister pages. @param {string} label @param {[string, string][]} links path and name */
export function tabs(label, links) {
  return h(
    "nav",
    { class: "tabs", "aria-label": label },
    links.map(([href, name]) =>
      h("a", { href, "aria-current": href === location.pathname && "page" }, name),
    ),
  );
}

/** @param {Child} label @param {() => unknown} onclick @param {import("./dom.js").Attributes} [attributes] */
export const button = (label, onclick, attributes) =>
  h("button", { type: "button", onclick, ...attributes }, label);

/** @param {Child} label @param {string} href @param {string} [kind] */
export const linkButton = (label, href, kind = "") =>
  h("a", { class: `button ${kind}`, href }, label);

/** @param {string} state */
export const badge = (state) => h("span", { class: "badge", "data-state": state }, spaced(state));

/**
 * A player's name, which is a link if the player is an individual.
 * @param {Api.Who} who @param {{name: string}[]} [peers] those that it must not be mistaken for
 */
export function whoLink({ id, name }, peers) {
  const text = shortened(name, peers);
  const title = text !== name && name;
  if (id === null) return h("span", { class: "who", title }, text);
  return h("a", { class: "who", href: `/individuals/${id}`, title }, text);
}

/** @param {Child[]} words */
export const nothing = (...words) => h("p", { class: "nothing" }, ...words);

/** @param {number} share from 0 to 1 @param {string} label */
export const meter = (share, label) =>
  h("progress", { value: share.toFixed(3), "aria-label": label });

/** @param {[string, Child][]} figures each a name and its value; false leaves it out */
export function facts(figures) {
  return h(
    "dl",
    { class: "facts" },
    figures.map(
      ([name, value]) => value !== false && h("div", {}, h("dt", {}, name), h("dd", {}, value)),
    ),
  );
}

/** An Elo with its interval. @param {Api.MaybeElo} rating */
export function eloText(rating) {
  if (rating.elo === null) return numbers.DASH;
  return h(
    "span",
    { class: "elo" },
    h("b", {}, numbers.elo(rating.elo)),
    " ",
    h("small", {}, numbers.interval(rating)),
  );
}

/** @type {Record<string, string>} */
const FORMATS = { json: "JSON", mzinga: "Mzinga config", profile: "Trainer profile", csv: "CSV" };

/** A link for each format of a weights file. @param {string} path @param {string[]} formats */
export function weightsDownloads(path, formats) {
  return formats.map((format, index) =>
    download(FORMATS[format] ?? spaced(format), `${path}?format=${format}`, {
      kind: index ? "" : "primary",
    }),
  );
}

/** There can be thousands, so all but the first few are folded. @param {string[]} texts */
export function warnings(texts) {
  if (texts.length === 0) return null;
  const lines = texts.map((text) => h("p", {}, `Warning: ${text}.`));
  const rest = lines.slice(OPEN_WARNINGS);
  return h(
    "div",
    { class: "advice warnings", role: "group", "aria-label": "Warnings" },
    lines.slice(0, OPEN_WARNINGS),
    rest.length > 0 &&
      h("details", {}, h("summary", {}, `${numbers.count(rest.length)} more`), rest),
  );
}
