// A chart that fits its container, with a legend and a read-out by pointer or arrow keys.

import { amount, count, duration } from "../text/numbers.js";
import { h, patch, svg } from "../ui/dom.js";
import { drawPlot, frameOf, penOf, stopsOf } from "./plot.js";

/** @import { Frame, Plot, Series } from "./plot.js" */

/** A sample of a series' line. @param {Omit<Series, "name" | "points">} series */
export function swatch(series) {
  return svg(
    "svg",
    { width: 22, height: 10, "aria-hidden": "true", ...penOf(series) },
    !series.loose && svg("path", { class: "line", d: "M0 5H22" }),
    (series.steps || series.loose) && svg("path", { class: "marks", d: "M11 0l5 5-5 5-5-5z" }),
  );
}

/** The point of a series that holds at `x`, if it reaches that far. @param {Series} series @param {number} x */
function pointAt({ points, steps, loose, until = Infinity }, x) {
  if (x > until) return null;
  const point = points.findLast((point) => point.x <= x);
  return point && (point.x === x || steps || (!loose && point !== points.at(-1))) ? point : null;
}

/** @param {Plot} plot @param {number} x */
function readOut(plot, x) {
  const lines = plot.series.map((series) => {
    const point = pointAt(series, x);
    if (!point) return null;
    const { y, low, high, note } = point;
    const range =
      low !== undefined && high !== undefined && `${plot.format(low)} to ${plot.format(high)}`;
    return h(
      "p",
      {},
      swatch(series),
      h("span", {}, note ?? series.name),
      h("b", {}, plot.format(y)),
      h("small", {}, range),
    );
  });
  const time = x < 60 ? `${amount(x)} s` : duration(x);
  return [h("strong", {}, `${plot.x}: ${plot.seconds ? time : count(x)}`), ...lines];
}

/** @param {{height: number, empty?: string, pick?: (x: number) => void}} options */
export function chart({ height, empty = "Nothing to draw yet.", pick }) {
  const [drawing, hair] = [svg("g"), svg("path", { class: "hair" })];
  const canvas = svg("svg", { width: "100%", height, "aria-hidden": "true" }, drawing, hair);
  const tip = h("div", { class: "tip", role: "status" });
  const area = h("div", { class: "plot", role: "group", tabindex: pick ? null : 0 }, canvas, tip);
  const legend = h("div", { class: "legend" });
  /** @type {Plot | null} */
  let plot = null;
  /** @type {Frame | null} */
  let frame = null;
  /** Every x that can be read out, in order. @type {number[]} */
  let stops = [];
  /** @type {number | undefined} */
  let pointed;

  function draw() {
    const width = area.clientWidth;
    if (!plot || !width) return;
    frame = stops.length ? frameOf(plot, width, height) : null;
    const blank = svg("text", { x: width / 2, y: height / 2, "text-anchor": "middle" }, empty);
    patch(drawing, frame ? drawPlot(plot, frame) : blank);
    point(pointed);
  }

  /** @param {number | undefined} x */
  function point(x) {
    pointed = x;
    tip.hidden = true;
    hair.removeAttribute("d");
    if (x === undefined || !plot || !frame) return;
    const at = frame.x(x);
    hair.setAttribute("d", `M${at} ${frame.top}V${frame.bottom}`);
    patch(tip, readOut(plot, x));
    tip.hidden = false;
    const beside = at > area.clientWidth / 2 ? at - tip.offsetWidth - 12 : at + 12;
    tip.style.left = `${Math.max(0, Math.min(area.clientWidth - tip.offsetWidth, beside))}px`;
  }

  /** @param {PointerEvent} event */
  function track(event) {
    if (!frame) return;
    const { x } = frame;
    const at = event.clientX - area.getBoundingClientRect().left;
    const nearest = stops.reduce((a, b) => (Math.abs(x(b) - at) < Math.abs(x(a) - at) ? b : a));
    point(nearest);
    if (event.buttons) pick?.(nearest);
  }

  area.onpointermove = area.onpointerdown = track;
  area.onpointerleave = (event) => event.pointerType === "mouse" && point(undefined);
  area.onblur = area.onpointercancel = () => point(undefined);
  area.onkeydown = (event) => {
    const last = stops.length - 1;
    const now = pointed === undefined ? stops.length : stops.indexOf(pointed);
    const next = { ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: last }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    point(stops[Math.max(0, Math.min(last, next))]);
  };
  new ResizeObserver(draw).observe(area);

  /** @param {Plot} fresh */
  function update(fresh) {
    const series = fresh.series.filter(({ points }) => points.length);
    plot = { ...fresh, series };
    stops = [...new Set(series.flatMap(stopsOf))].sort((a, b) => a - b);
    area.ariaLabel = `Chart of ${plot.y} by ${plot.x}`;
    patch(
      legend,
      fresh.series.length > 1 && series.map((each) => h("span", {}, swatch(each), each.name)),
    );
    draw();
  }

  return { node: h("div", { class: "chart" }, area, legend), update };
}
