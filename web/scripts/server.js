// A real `hivetune serve` on loopback, with a data folder of its own.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Allows for a very busy machine. */
export const PATIENCE_MS = 120_000;

/** Polls until `check` gives a value that is true. @template T @param {string} what @param {() => T | Promise<T>} check @param {number} [patience] */
export async function waitFor(what, check, patience = PATIENCE_MS) {
  for (
    const deadline = Date.now() + patience;
    Date.now() < deadline;
    await sleep(patience / 2000)
  ) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`gave up waiting for ${what}`);
}

export class Server {
  folder = mkdtempSync(join(tmpdir(), "hivetune-"));
  /** Port 0 until the first start. A restart takes the same port again. */
  url = "http://127.0.0.1:0";
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #child;

  /** @param {string} binary @param {{token?: string, workers?: number, flags?: string[], env?: Record<string, string>}} [options] */
  constructor(binary, { token, workers = 1, flags = [], env = {} } = {}) {
    this.binary = binary;
    this.token = token;
    this.workers = workers;
    this.flags = flags;
    this.env = env;
  }

  async start() {
    const outside = Object.entries(process.env).filter(([name]) => !name.startsWith("HIVETUNE_"));
    const env = { ...Object.fromEntries(outside), ...this.env, HIVETUNE_TOKEN: this.token };
    const flags = [
      "--data",
      join(this.folder, "data"),
      "--listen",
      new URL(this.url).host,
      "--workers",
      String(this.workers),
      ...this.flags,
    ];
    const child = (this.#child = spawn(this.binary, ["serve", ...flags], {
      env,
      stdio: ["ignore", "ignore", "pipe"],
    }));
    let log = "";
    child.stderr.on("data", (text) => (log += text));
    await once(child, "spawn");
    this.url = await waitFor("the server", () => {
      if (child.exitCode !== null) throw new Error(`the server ended: ${log}`);
      return log.match(/listening on (http:\/\/[\d.:]+)\s/)?.[1];
    });
    return this;
  }

  get pid() {
    return this.#child?.pid;
  }

  /** Ends it without warning, as a crash would. */
  async kill() {
    if (this.#child?.kill("SIGKILL")) await once(this.#child, "exit");
  }

  async remove() {
    await this.kill();
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** A GET, or a write if there is a body. @param {string} path @param {object} [body] */
  async call(path, body, method = "POST") {
    const headers = {
      "Content-Type": "application/json",
      ...(this.token && { Authorization: `Bearer ${this.token}` }),
    };
    const response = await fetch(
      this.url + path,
      body && { method, headers, body: JSON.stringify(body) },
    );
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }

  /** Starts a run and waits for its end. @param {object} config @param {number} [patience] */
  async finishRun(config, patience) {
    const { id } = await this.call("/api/runs", config);
    return waitFor(
      "the run to finish",
      async () => {
        const run = await this.call(`/api/runs/${id}`);
        if (run.state === "failed") throw new Error(`the run failed: ${run.message}`);
        return run.state === "finished" && run;
      },
      patience,
    );
  }
}
