// The dashboard of a server as it is run in earnest: with remote workers, on a disk that fills
// up, and behind a reverse proxy.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import {
  answer,
  assertTidy,
  BINARY,
  column,
  download,
  figure,
  input,
  press,
  region,
  serve,
  shownState,
  TINY,
  visit,
  waitFor,
} from "./fixture.js";

const ENDLESS = { ...TINY, generations: undefined, max_plies: 30 };

/** Starts a program for the length of a test, and gives it with what it has said so far. */
function start(t, program, words) {
  // Debian keeps the broker there.
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn(program, words, { env, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  t.after(() => child.kill("SIGKILL"));
  return { child, log: () => log };
}

test("a remote worker plays a match, and is on the overview until it leaves", async (t) => {
  const store = mkdtempSync(join(tmpdir(), "hivetune-nats-"));
  const broker = start(t, "nats-server", [
    "--addr",
    "127.0.0.1",
    "--port",
    "-1",
    "--store_dir",
    store,
    "--jetstream",
  ]);
  t.after(() => rmSync(store, { recursive: true, force: true }));
  const address = await waitFor(
    "the broker",
    () => broker.log().match(/client connections on (\S+)/)?.[1],
  );
  const flags = ["--nats", `nats://${address}`];
  const server = await serve(t, { workers: 0, flags });
  const match = { players: ["hand", "random"], pairs: 5, search: TINY.search };
  const { id } = await server.call("/api/matches", match);

  await visit(server, `/matches/${id}`, async (page) => {
    await page.getByText("there are no workers").waitFor();
    const worker = start(t, BINARY, ["worker", "--workers", "1", ...flags]);
    await shownState(page, "finished");
    assert.equal(await figure(page, "Games"), 10);
    assert.equal(await page.getByText("there are no workers").count(), 0);

    await page.goto("/");
    const workers = region(page, "Workers");
    await workers.getByText("1 thread in all").waitFor();
    const [remote] = await server.call("/api/workers");
    assert.ok(remote.remote);
    assert.deepEqual(await column(workers, 1), [remote.name]);
    await waitFor("its games", async () => (await column(workers, 6))[0] === "10");
    await assertTidy(page);
    worker.child.kill("SIGTERM");
    await workers.getByText("0 threads in all").waitFor();
  });
});

test("a full disk pauses a run and says so, and the run goes on when there is room", async (t) => {
  const server = await serve(t);
  // A limit on the size of its files stands in for a full disk, which takes root to make.
  const limitFiles = (bytes) =>
    execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
  await server.call("/api/runs", ENDLESS);
  const steps = async (page) => {
    await waitFor("a generation", async () => (await figure(page, "Generation")) > 0);
    limitFiles(16_000);
    await shownState(page, "paused");
    await page.locator(".run-head .notice", { hasText: "is full" }).waitFor();
    const generation = await figure(page, "Generation");
    await press(page, "Name and share");
    await input(page.getByRole("dialog"), "Name").fill("renamed");
    await press(page, "Save");
    await page.getByRole("dialog").getByRole("alert").getByText("disk is full").waitFor();
    await press(page, "Cancel");

    limitFiles("unlimited");
    await shownState(page, "running");
    await waitFor("more", async () => (await figure(page, "Generation")) > generation);
    assert.equal(await page.getByText("is full").count(), 0);
  };
  await visit(server, "/runs/1", steps, { expected: /507/ });
});

test("a run that has failed is stopped from its page", async (t) => {
  const server = await serve(t, { env: { HIVETUNE_PANIC_AT_MAX_PLIES: "41" } });
  await server.call("/api/runs", { ...TINY, max_plies: 41 });
  await visit(server, "/runs/1", async (page) => {
    await shownState(page, "failed");
    await answer(page, "Stop", {}, "Stop");
    await shownState(page, "stopped");
  });
});

/** Passes each request on as nginx does by default: under the server's own `Host`. */
async function reverseProxy(t, server) {
  const proxy = createServer((asked, reply) => {
    const headers = { ...asked.headers, host: new URL(server.url).host };
    const passed = request(server.url + asked.url, { method: asked.method, headers }, (answer) => {
      reply.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on("error", () => reply.destroy()).pipe(reply);
    });
    passed.on("error", () => reply.headersSent || reply.writeHead(502).end("Bad Gateway"));
    reply.on("close", () => passed.destroy());
    asked.pipe(passed);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close().closeAllConnections());
  return { url: `http://localhost:${proxy.address().port}`, folder: server.folder };
}

test("behind a reverse proxy, looking is free and a change takes the token", async (t) => {
  const server = await serve(t, { token: "open sesame", flags: ["--allow-host", "localhost"] });
  const proxy = await reverseProxy(t, server);
  await server.call("/api/runs", ENDLESS);
  const steps = async (page) => {
    await page.getByText("Live", { exact: true }).waitFor();
    await waitFor("live figures", async () => (await figure(page, "Generation")) > 1);
    await press(page, "Pause");
    for (const [note, token] of [
      ["changes need this server's token", "guess"],
      ["The server refused that token", "open sesame"],
    ]) {
      await page.getByText(note).waitFor();
      assert.equal((await server.call("/api/runs/1")).state, "running");
      await input(page, "Token").fill(token);
      await press(page, "Continue");
    }
    await shownState(page, "paused");

    await press(page, "Show newer games");
    await press(page, "Show more");
    await waitFor("a second page", async () => (await column(page, 1)).length === 50);
    const file = await download(proxy, page.getByRole("link", { name: "Game strings" }));
    assert.match(file.text, /^Base\+MLP;/);

    await server.kill();
    await page.getByText("Offline", { exact: true }).waitFor();
    await server.start();
    await page.getByText("Live", { exact: true }).waitFor();
    await press(page, "Resume");
    await shownState(page, "running");
  };
  await visit(proxy, "/runs/1/games", steps, { expected: /401|502|ERR_/ });
});
