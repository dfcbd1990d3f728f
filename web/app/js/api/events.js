// The page's one event stream. After any gap the server says "hello", and views read again.

const RETRY_MS = 1500;
/** The server pings every 10 s, so a longer silence is a connection that died unannounced. */
const SILENCE_MS = 25_000;

/** @type {Set<(event: Api.Notice) => void>} */
const listeners = new Set();

/** @param {(event: Api.Notice) => void} listener @param {AbortSignal} until */
export function listen(listener, until) {
  if (until.aborted) return;
  listeners.add(listener);
  until.addEventListener("abort", () => listeners.delete(listener));
}

/** @param {(online: boolean) => void} report */
export function connect(report) {
  /** @type {EventSource | undefined} */
  let source;
  let timer = 0;

  /** @param {() => void} action @param {number} delay */
  function schedule(action, delay) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function lose() {
    source?.close();
    report(false);
    schedule(open, RETRY_MS);
  }

  function open() {
    source?.close();
    clearTimeout(timer);
    // Browsers allow six connections to a host, so hidden tabs give theirs up.
    if (document.hidden) return;
    source = new EventSource("/api/events");
    source.onerror = lose;
    source.onmessage = (message) => {
      /** @type {Api.Notice} */
      const event = JSON.parse(message.data);
      schedule(lose, SILENCE_MS);
      if (event.kind === "hello") report(true);
      for (const listener of [...listeners]) listener(event);
    };
    schedule(lose, SILENCE_MS);
  }

  document.addEventListener("visibilitychange", open);
  open();
}
