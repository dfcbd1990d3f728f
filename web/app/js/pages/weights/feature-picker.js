// A search box over the features, by name or meaning.

import { h, patch } from "../../ui/dom.js";

/** @param {Api.Feature[]} features @param {(name: string) => void} pick */
export function featurePicker(features, pick) {
  const list = h("ul", {
    id: "feature-options",
    role: "listbox",
    "aria-label": "Features",
    tabindex: -1,
    hidden: true,
  });
  const input = h("input", {
    type: "search",
    role: "combobox",
    placeholder: "Add a feature, such as “ant pinned”",
    autocomplete: "off",
    "aria-label": "Add a feature",
    "aria-controls": list.id,
    "aria-expanded": "false",
  });
  let active = 0;

  /** Those that match by name come before those that match only by meaning. */
  function matches() {
    const words = input.value.toLowerCase().split(/\s+/);
    /** @param {string} text */
    const fits = (text) => words.every((word) => text.toLowerCase().includes(word));
    const named = features.filter(({ name }) => fits(name));
    return [
      ...new Set([...named, ...features.filter(({ name, meaning }) => fits(`${name} ${meaning}`))]),
    ];
  }

  /** @param {boolean} open */
  function draw(open) {
    const found = matches();
    active = Math.max(0, Math.min(active, found.length - 1));
    const options = found.map(({ name, meaning }, i) =>
      h(
        "li",
        {
          id: `feature-${i}`,
          role: "option",
          "aria-selected": String(i === active),
          onclick: () => choose(name),
        },
        name,
        h("small", { class: "under" }, meaning),
      ),
    );
    patch(list, found.length ? options : h("li", { class: "muted" }, "No feature matches."));
    list.hidden = !open;
    input.ariaExpanded = String(open);
    input.setAttribute("aria-activedescendant", open && found.length ? `feature-${active}` : "");
    if (open) list.children[active].scrollIntoView({ block: "nearest" });
  }

  /** @param {string} name */
  function choose(name) {
    input.value = "";
    draw(false);
    pick(name);
  }

  input.oninput = input.onclick = () => {
    active = 0;
    draw(true);
  };
  input.onblur = () => draw(false);
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (!list.hidden) active += step;
      draw(true);
    } else if (event.key === "Enter" && !list.hidden && matches().length)
      choose(matches()[active].name);
    else if (event.key === "Escape") draw(false);
  };
  // Keeps the focus in the box, or the list would close before the click lands.
  list.onmousedown = (event) => event.preventDefault();
  return h("div", { class: "picker" }, input, list);
}
