// The named numbers that a player has beside or instead of weights: an engine's parameters, or
// the margins of the search.

/** @typedef {{name: string, value: string | number}} Setting */

/** A number stays one, so that a table sorts it and a spreadsheet reads it. @param {Api.IndividualDetail} profile @returns {Setting[]} */
export const parametersOf = ({ options }) =>
  (options ?? []).map(({ name, value }) => ({
    name,
    value: String(Number(value)) === value ? Number(value) : value,
  }));

/** Whether a player's margins are worth a table. @param {Api.IndividualDetail} profile @param {import("../../text/kinds.js").Kind} kind of its run */
export const hasOwnMargins = ({ margins }, kind) =>
  margins?.some((margin) => kind.showsMargins || margin.value !== margin.default) ?? false;
