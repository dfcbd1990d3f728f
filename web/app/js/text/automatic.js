// Which keys of a run file the run chooses by itself.

/**
 * The entry of an `auto` list that covers a key. An entry names one key or a whole table.
 * @param {string[]} auto @param {string} key such as "search.depth"
 */
export const autoEntry = (auto, key) =>
  auto.find((entry) => key === entry || key.startsWith(`${entry}.`));
