// Shows the page that the address names. The last page stays up until the next has its data.

import { listen } from "../api/events.js";
import { ApiError } from "../api/http.js";
import { messageOf } from "../text/words.js";
import { byId, h } from "../ui/dom.js";
import { clearFailures } from "../ui/toast.js";
import { navigate } from "./address.js";
import { View } from "./view.js";

/** @typedef {(view: View) => Promise<Node[]>} Page */

/** @param {Record<string, Page>} pages by path, with `:id` for a number */
export function startRouter(pages) {
  const main = byId("main");
  let visit = new AbortController();

  function leave() {
    visit.abort();
    visit = new AbortController();
    return visit.signal;
  }

  /** @param {Node[]} nodes */
  function present(nodes) {
    const first = main.querySelector("h1") === null;
    main.replaceChildren(...nodes);
    main.inert = false;
    if (!first) main.focus({ preventScroll: true });
    scrollTo(0, history.state?.scroll ?? 0);
    markSection();
  }

  /** @param {unknown} error */
  function fail(error) {
    listen((event) => event.kind === "hello" && show(), leave());
    if (!(error instanceof ApiError)) console.error(error);
    const missing = error instanceof ApiError && error.status === 404;
    const title = missing ? "Not found" : "This page cannot be shown";
    document.title = `${title} · hivetune`;
    const home = h("a", { class: "button", href: "/" }, "All runs");
    present([h("div", { class: "blank" }, h("h1", {}, title), h("p", {}, messageOf(error)), home)]);
  }

  async function show() {
    const signal = leave();
    const path = location.pathname.replace(/(.)\/$/, "$1");
    const page = pages[path.replace(/\/\d+(?=\/|$)/, "/:id")];
    const id = Number(path.match(/\d+/)?.[0] ?? 0);
    const view = new View(id, signal, (error) => signal.aborted || fail(error));
    // The old page's controls would write to the new page's address.
    main.inert = true;
    clearFailures();
    try {
      if (!page) throw new ApiError(404, "There is no page at this address.");
      const nodes = await page(view);
      if (!signal.aborted) present(nodes);
    } catch (error) {
      view.fail(error);
    }
  }

  history.scrollRestoration = "manual";
  addEventListener("popstate", show);
  document.addEventListener("click", followLink);
  show();
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const href = link?.getAttribute("href") ?? "";
  if (event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (href === "#main") byId("main").focus();
  else if (href.startsWith("/") && !href.startsWith("/api/")) navigate(href);
  else return;
  event.preventDefault();
}

function markSection() {
  const path = location.pathname;
  const section = path.match(/^\/(analysis|play|compare|matches|new)/)?.[0] ?? "/";
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.getAttribute("href") === section ? "page" : null;
  }
}
