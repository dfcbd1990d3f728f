// Ways to move through a game: buttons, a slider, keys and the list of moves.

import { h, svg } from "../../ui/dom.js";
import { button } from "../../ui/parts.js";

const PLAY_MS = 700;

const ICONS = {
  first: "M4 3v10M12 3 7 8l5 5",
  back: "M10 3 5 8l5 5",
  forward: "M6 3l5 5-5 5",
  last: "M12 3v10M4 3l5 5-5 5",
};

/**
 * @param {{signal: AbortSignal}} view
 * @param {() => number} last @param {() => number} current @param {(ply: number) => void} go
 */
export function stepper(view, last, current, go) {
  const slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Ply",
    oninput: () => jump(slider.valueAsNumber),
  });
  const place = h("output");
  const play = button("Play", () => setPlaying(!timer), { class: "play" });
  let timer = 0;

  /** @param {boolean} playing */
  function setPlaying(playing) {
    clearInterval(timer);
    if (playing && current() === last()) go(0);
    timer = playing
      ? setInterval(() => (current() < last() ? go(current() + 1) : setPlaying(false)), PLAY_MS)
      : 0;
    play.textContent = playing ? "Pause" : "Play";
  }

  /** Goes where the user wants, which ends Play. @param {number} ply */
  function jump(ply) {
    setPlaying(false);
    go(ply);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const ply = { ArrowLeft: current() - 1, ArrowRight: current() + 1, Home: 0, End: last() }[
      event.key
    ];
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    // A row of choices keeps the focus after a click. It still has ↑ and ↓.
    const isTyping =
      event.target instanceof Element &&
      event.target.matches("input:not([type=radio]), textarea, select");
    if (ply === undefined || modified || isTyping) return;
    event.preventDefault();
    jump(ply);
  }

  /** @param {keyof typeof ICONS} icon @param {string} label @param {() => number} target */
  const step = (icon, label, target) =>
    button(
      svg("svg", { class: "glyph", viewBox: "0 0 16 16" }, svg("path", { d: ICONS[icon] })),
      () => jump(target()),
      { "aria-label": label, title: label },
    );

  document.addEventListener("keydown", onKey, { signal: view.signal });
  view.signal.addEventListener("abort", () => clearInterval(timer));
  const buttons = [
    step("first", "First position (Home)", () => 0),
    step("back", "Previous move (←)", () => current() - 1),
    play,
    step("forward", "Next move (→)", () => current() + 1),
    step("last", "Last position (End)", last),
  ];

  /** @param {number} ply */
  function show(ply) {
    slider.max = String(last());
    slider.valueAsNumber = ply;
    place.value = `Ply ${ply} of ${last()}`;
  }

  return { node: h("div", { class: "row stepper" }, buttons, slider, place), show, jump };
}

/**
 * @param {Api.Position[]} positions @param {number} openingPlies @param {(ply: number) => void} go
 * @param {(ply: number) => string} [markOf] what follows a move, such as "??"
 */
export function moveList(positions, openingPlies, go, markOf = () => "") {
  // The arrow keys step through the moves, so they need no tab stops of their own.
  const moves = positions
    .slice(1)
    .map(({ ply, move }) =>
      button(
        [
          h("small", {}, ply),
          move,
          markOf(ply) && h("b", { class: "warning" }, `\u00a0${markOf(ply)}`),
        ],
        () => go(ply),
        { class: ply <= openingPlies && "muted", tabindex: -1 },
      ),
    );
  const node = h("div", { class: "moves" }, moves);

  /** @param {number} ply */
  function show(ply) {
    node.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const move = moves[ply - 1];
    move?.setAttribute("aria-current", "step");
    requestAnimationFrame(
      () => (node.scrollTop = move ? move.offsetTop - node.clientHeight / 2 : 0),
    );
  }

  return { node, show };
}
