// Requests to the server: errors, paging and the token.

/** @typedef {Record<string, string | number | null | undefined>} Query */

const TIMEOUT_MS = 60_000;
const NO_ANSWER = "The server is not answering.";

export class ApiError extends Error {
  /**
   * @param {number} status 0 if the server did not answer
   * @param {string} message
   * @param {string | null} [field] the setting at fault
   * @param {ApiError[]} [others] what else is wrong with the same request
   */
  constructor(status, message, field = null, others = []) {
    super(message);
    this.status = status;
    this.field = field;
    this.others = others;
  }
}

const lost = () => Promise.reject(new ApiError(0, NO_ANSWER));

/** A path with the parts of a query that have a value. @param {string} path @param {Query} [query] */
export function url(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  const text = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return text ? `${path}?${text.replaceAll("%2C", ",")}` : path;
}

/** @param {string} address @param {RequestInit} [options] */
async function request(address, options) {
  const asked = fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS), ...options });
  return answerOf(await asked.catch(lost));
}

/** @param {Response} response */
async function answerOf(response) {
  const text = await response.text().catch(lost);
  const { status, headers } = response;
  const body = text && headers.get("content-type")?.includes("json") ? JSON.parse(text) : text;
  if (response.ok) return { body, headers };
  // A proxy answers in its own words, and in place of a server that has gone.
  if (!body.error) throw new ApiError(status > 501 ? 0 : status, `The server answered ${status}.`);
  /** @type {Api.Error[]} */
  const faults = body.others ?? [];
  const others = faults.map(({ error, field }) => new ApiError(status, error, field));
  throw new ApiError(status, body.error, body.field, others);
}

/**
 * Whether a download has anything in it. Only its beginning is read.
 * It throws the server's reason if the download is refused.
 * @param {string} address
 */
export async function hasContent(address) {
  const response = await fetch(address).catch(() => null);
  if (!response?.ok) return Boolean((await request(address)).body);
  const reader = response.body?.getReader();
  const first = await reader?.read();
  await reader?.cancel();
  return first?.done === false;
}

/** @param {string} path @param {Query} [query] */
export async function get(path, query) {
  return (await request(url(path, query))).body;
}

/**
 * @template T
 * @typedef {object} Pages
 * @property {T[]} rows
 * @property {string | undefined} next the address of the page after them
 * @property {number} total of the whole list, or 0 if the server does not count it
 */

/** The page at an address. @param {string} address */
export async function getPage(address) {
  const { body, headers } = await request(address);
  const next = headers.get("link")?.match(/<([^>]+)>;\s*rel="next"/)?.[1];
  return { rows: body, next, total: Number(headers.get("x-total-count")) };
}

/** The first pages of a list. @param {string} path @param {Query} query */
export async function getPages(path, query, count = 1) {
  let list = await getPage(url(path, query));
  for (let read = 1; list.next && read < count; read++) {
    const page = await getPage(list.next);
    list = { ...page, rows: [...list.rows, ...page.rows] };
  }
  return list;
}

/** A whole list. @param {string} path @param {Query} [query] */
export async function getAll(path, query) {
  return (await getPages(path, { ...query, limit: 1000 }, Infinity)).rows;
}

/** @param {unknown} body @param {AbortSignal} signal */
const posting = (body, signal) => ({
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(body),
  signal,
});

/** A question that is too long for an address. It needs no token. @param {string} path @param {unknown} body @param {AbortSignal} signal */
export async function ask(path, body, signal) {
  return (await request(path, posting(body, signal))).body;
}

/**
 * A question whose answers come one by one, until one of them is the last.
 * @template T @param {string} path @param {unknown} body @param {AbortSignal} signal
 * @param {(answer: T) => boolean} take says whether this was the last
 */
export async function askAndFollow(path, body, signal, take) {
  const response = await fetch(path, posting(body, signal)).catch(lost);
  if (!response.ok || !response.body) return void (await answerOf(response));
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, isWhole] = ["", false];
  for (;;) {
    const { value, done } = await reader.read().catch(lost);
    if (done || signal.aborted) return isWhole ? undefined : lost();
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("data:")) isWhole = take(JSON.parse(line.slice("data:".length)));
    }
  }
}

/** @typedef {(refused: boolean) => Promise<string | null>} TokenPrompt */

/** @type {TokenPrompt} */
let promptForToken = async () => null;

/** Held in memory alone, so that closing or reloading the page forgets it. @type {string | null} */
let token = null;

/** @param {TokenPrompt} prompt */
export function useTokenPrompt(prompt) {
  promptForToken = prompt;
}

/**
 * A write. Asks for the token until the server takes it or the user gives up. There is no time
 * limit, since a new run may first build its book.
 * @param {string} method @param {string} path @param {unknown} [body]
 */
export async function send(method, path, body = {}) {
  /** @type {Api.Status} */
  const status = await get("/api/status");
  for (let refused = false; ; refused = true) {
    if (refused || (status.token_required && !token)) {
      token = await promptForToken(refused);
      if (!token) throw new ApiError(401, "Nothing was changed: this server needs its token.");
    }
    const headers = new Headers({ "Content-Type": "application/json" });
    if (token) headers.set("Authorization", `Bearer ${token}`);
    try {
      return (await request(path, { method, headers, body: JSON.stringify(body), signal: null }))
        .body;
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 401)) throw error;
    }
  }
}
