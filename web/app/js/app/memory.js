// What the latest entries of the browser's history had on their pages, for Back and Forward.

const MOST_ENTRIES = 20;

/** The one that was shown longest ago first. @type {Map<number, Map<string, unknown>>} */
const memories = new Map();

/** The memory of the entry that the address bar shows. A reload empties it. */
export function currentMemory() {
  /** @type {number} */
  const entry = history.state?.entry ?? Math.random();
  history.replaceState({ ...history.state, entry }, "");
  const memory = memories.get(entry) ?? new Map();
  memories.delete(entry);
  memories.set(entry, memory);
  if (memories.size > MOST_ENTRIES) memories.delete([...memories.keys()][0]);
  return memory;
}
