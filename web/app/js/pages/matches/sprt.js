// A sequential test's log-likelihood ratio between its two bounds.

import { chart } from "../../charts/chart.js";
import { llrWords, sprtState, sprtUnit } from "../../text/matches.js";
import { signed } from "../../text/numbers.js";
import { h, patch } from "../../ui/dom.js";
import { card } from "../../ui/parts.js";

/** @param {Api.SprtState} test */
function meaning(test) {
  const [lo, hi, unit] = [signed(test.lo), signed(test.hi), sprtUnit(test)];
  if (test.verdict === "H1") return `The first player's lead is nearer ${hi} than ${lo} ${unit}.`;
  if (test.verdict === "H0") return `The first player's lead is nearer ${lo} than ${hi} ${unit}.`;
  return `It asks whether the first player's lead is nearer ${lo} (H0) or ${hi} ${unit} (H1), and ends at either bound.`;
}

export function sprtCard() {
  const note = h("span");
  const ratio = chart({ height: 280, empty: "No pair has finished yet." });

  /** @param {Api.Match} match */
  function update({ sprt, history }) {
    if (!sprt) return;
    const state = h("b", { "data-verdict": sprt.verdict }, sprtState(sprt));
    patch(note, state, `, at ${llrWords(sprt)}. ${meaning(sprt)}`);
    const played = history.map(({ games, llr }) => ({ x: games, y: llr ?? 0 }));
    const points = played.length ? [{ x: 0, y: 0 }, ...played] : [];
    ratio.update({
      series: [{ name: "LLR", color: 0, points }],
      x: "Games played",
      y: "Log-likelihood ratio (LLR)",
      format: signed,
      rules: [
        { y: sprt.upper, label: "accept H1" },
        { y: sprt.lower, label: "accept H0" },
      ],
    });
  }

  return { node: card({ title: "Sequential test", note }, ratio.node), update };
}
