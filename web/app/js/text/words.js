// Names and statistics in plain words.

import { count, counted, percent } from "./numbers.js";

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "ply_limit" and "PlyLimit" become "Ply limit". @param {string} name */
export const spaced = (name) =>
  capital(
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .replace(/[_.]/g, " ")
      .toLowerCase(),
  );

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {Record<keyof Api.Results, number | null>} tally */
export const record = ({ wins, draws, losses }) =>
  wins === null ? "–" : [wins, draws, losses].map(count).join(" / ");

/** @param {Api.Results} tally */
export const scoreOf = ({ wins, draws, losses }) => (wins + draws / 2) / (wins + draws + losses);

/** Which side of zero the whole 95% interval is on. @param {Api.Elo & {games?: number}} lead */
export function standing(lead) {
  if (lead.games === 0) return "unknown";
  if (lead.elo_low > 0) return "stronger";
  return lead.elo_high < 0 ? "weaker" : "unclear";
}

/** How sure it is that A is the stronger. @param {Api.Contest} contest */
export function certainty(contest) {
  const chance = contest.superiority;
  const side = standing(contest);
  if (side === "unknown") return "No games yet";
  if (side === "unclear") return `Too close to call: ${percent(chance)} likely to be stronger`;
  const sure = side === "stronger" ? chance : 1 - chance;
  return `${sure > 0.999 ? "Over 99.9%" : percent(sure)} likely to be ${side}`;
}

/** The champion's result against the first yardstick that it has played. @param {Api.Run} run */
export const firstProof = ({ champion }) =>
  champion?.yardsticks.find(({ games }) => games > 0) ?? null;

/** Why a run's start is still its champion. @param {Api.Run} run */
export const unbeatenWords = ({ challenges }) =>
  challenges === 0
    ? "No challenge has been decided yet."
    : `It has kept the title through ${counted(challenges, "challenge")}.`;

/** Whether a run still gains. The server alone decides that. @param {Api.Run} run */
export function trendWords({ trend, state }) {
  if (trend.state === "flat") return "→ No clear gain lately";
  if (trend.verdict === "probably_improving") return "↗ Probably more to gain";
  if (trend.verdict === "probably_flat") return "→ Probably little more to gain";
  if (trend.state === "early") return "No challenge decided yet";
  const goesOn = state === "running" || state === "paused";
  return goesOn ? "↗ Still improving" : "↗ Still improving when it ended";
}

/** The games that a run's ladder rests on. @param {Api.Trend} trend */
export const ladderGames = ({ games, search }) =>
  counted(games, "fresh game") + (search ? `, at ${search}` : "");

/** Where an individual came from. @param {Api.Individual} individual */
export function originWords({ origin, role }) {
  if (origin === "fit") return "Fitted to the run's games";
  return role === "challenger" ? "The strategy's best guess" : spaced(origin ?? role);
}
