// What a lead over the start rests on, in words.

import { counted } from "./numbers.js";

/** @param {Api.Lead} lead */
export function leadWords({ basis, games, search }) {
  const fresh = counted(games, "fresh game");
  return basis === "games"
    ? `${fresh} against the start, at ${search}`
    : `a sum of steps on a ladder of ${fresh}, at ${search}`;
}
