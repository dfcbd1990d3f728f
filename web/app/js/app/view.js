// One visit to one page: keeps its parts fresh until the user leaves.

import { listen } from "../api/events.js";
import { ApiError } from "../api/http.js";
import { toastError } from "../ui/toast.js";
import { currentMemory } from "./memory.js";

/**
 * @typedef {object} Freshness
 * @property {string[]} on the kinds of event that make the data stale
 * @property {number} [run] only this run's events count
 * @property {number} [match] of the events about matches, only this one's count
 * @property {() => boolean} [when] events count only while this holds
 * @property {number} [every] the least milliseconds between two reads that events cause
 */

/** The events after which a run's summary reads differently. */
export const RUN_EVENTS = ["state", "progress", "generation", "champion", "deleted"];

export class View {
  #memory = currentMemory();

  /**
   * @param {number} id the number in the page's path, or 0
   * @param {AbortSignal} signal aborted when the user leaves
   * @param {(error: unknown) => void} fail replaces the page with an error
   */
  constructor(id, signal, fail) {
    this.id = id;
    this.signal = signal;
    this.fail = fail;
  }

  /** @param {string} title */
  setTitle(title) {
    if (!this.signal.aborted) document.title = `${title} · hivetune`;
  }

  /**
   * Makes something, or gives the same one again if the user has come here by Back or Forward.
   * @template T @param {string} name @param {() => T | Promise<T>} make @returns {Promise<T>}
   */
  async keep(name, make) {
    if (!this.#memory.has(name)) this.#memory.set(name, await make());
    return /** @type {T} */ (this.#memory.get(name));
  }

  /**
   * Loads and draws now, and again whenever the data may have changed. One read is in flight
   * at a time, so answers cannot overtake each other or pile up on a busy server.
   * @template T
   * @param {() => Promise<T>} load
   * @param {(data: T) => void} draw
   * @param {Freshness} freshness
   * @returns {Promise<() => void>} once drawn, a function that reads again at once
   */
  async follow(load, draw, { on, run, match, when = () => true, every = 1000 }) {
    let reading = true;
    let timer = 0;
    let lastRead = 0;
    /** When the next read is due; never, while the data is fresh. */
    let due = Infinity;
    /** The message about a read that failed. @type {Element | undefined} */
    let complaint;

    const read = async () => {
      reading = true;
      due = Infinity;
      try {
        const data = await load();
        complaint?.remove();
        if (!this.signal.aborted) draw(data);
      } finally {
        reading = false;
        lastRead = performance.now();
        if (due < Infinity) request(due && lastRead + every);
      }
    };

    /** @param {number} time */
    const request = (time) => {
      due = Math.min(due, time);
      if (reading) return;
      clearTimeout(timer);
      timer = setTimeout(() => {
        if (!this.signal.aborted) read().catch((error) => (complaint = this.#report(error)));
      }, due - performance.now());
    };

    listen(({ kind, run: about, match: aboutMatch }) => {
      if (run !== undefined && about !== null && about !== run) return;
      if (match !== undefined && kind === "match" && aboutMatch !== match) return;
      const stale = on.includes(kind) && when();
      if (kind === "deleted" && about === run)
        this.fail(new ApiError(404, "This run was deleted."));
      else if (kind === "state" && stale) request(0);
      else if (kind === "hello" || stale) request(lastRead + every);
    }, this.signal);

    await read();
    return () => request(0);
  }

  /** @param {unknown} error */
  #report(error) {
    const status = error instanceof ApiError ? error.status : null;
    // The banner already says that the server is away, and "hello" will bring the next read.
    if (this.signal.aborted || status === 0) return;
    if (status !== 404) return toastError(error);
    this.fail(error);
  }
}
