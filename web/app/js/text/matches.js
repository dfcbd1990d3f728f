// A match's format and its sequential test in plain words.

import { shortened } from "./names.js";
import { count, signed } from "./numbers.js";

/** @param {Api.MatchSummary} match */
export function formatWords({ format, entrants }) {
  if (entrants.length === 2) return "two players";
  return `${format === "gauntlet" ? "gauntlet" : "round robin"} of ${count(entrants.length)}`;
}

/** Whom the first player meets. @param {Api.MatchSummary} match */
export const opponentWords = ({ entrants, b }) =>
  entrants.length === 2 ? shortened(b.name, entrants, 30) : `${count(entrants.length - 1)} others`;

/** @param {Api.SprtState} test */
export const sprtState = ({ verdict }) => (verdict ? `${verdict} accepted` : "Undecided");

/** @param {Api.SprtState} test */
export const sprtUnit = ({ normalized }) => (normalized ? "normalised Elo" : "Elo");

/** @param {Api.SprtState} test */
export const llrWords = ({ llr, lower, upper }) =>
  `LLR ${signed(llr)} (${signed(lower)} to ${signed(upper)})`;
