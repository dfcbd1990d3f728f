// What an engine run or a run of margins has found can be seen and taken away.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { shortened } from "../app/js/text/names.js";
import {
  assertTidy,
  BINARY,
  column,
  copied,
  download,
  errorOf,
  group,
  input,
  PHONE,
  press,
  region,
  serve,
  shownState,
  visit,
  waitFor,
} from "./fixture.js";

const folder = mkdtempSync(join(tmpdir(), "hivetune engines "));
after(() => rmSync(folder, { recursive: true }));

function write(name, text) {
  writeFileSync(join(folder, name), text, { mode: 0o755 });
  return join(folder, name);
}

const weights = { "QueenBee.EnemyNeighborWeight": "QUEEN" };
const template = write(
  "weights.json.in",
  JSON.stringify({ format: 1, features: "mzinga", weights }).replace('"QUEEN"', "{Queen}"),
);
const WITH_FILE = `uhp:'${BINARY}' uhp --weights {file} @template='${template}' @env.KEY=hunter2`;

// It ends without a greeting unless its argument is a negative number in plain text.
const strict = write(
  "strict-engine.sh",
  `#!/bin/sh\ncase "$1" in Queen:-[0-9]*) exec '${BINARY}' uhp --weights hand ;; esac\nexit 1\n`,
);
const STRICT = `uhp:'${strict}' {params}`;
const BARE = `${STRICT} bare`;
const QUEEN = { name: "Queen", start: -50.5, low: -90, high: -10 };
const runFile = write(
  "strict.toml",
  `[engine]\ncommand = "${STRICT}"\nvalues = "Queen:${QUEEN.start}"\n`,
);

const BRIEF = {
  game_type: "Base",
  generations: 1,
  max_plies: 30,
  search: { depth: 1 },
  evolution: { population: 4 },
  tournament: { pairs: 1 },
  challenge: { pairs: 1 },
  proof: { pairs: 0, final_pairs: 1, search: { depth: 1 } },
  openings: { build: 0 },
};

const flags = [WITH_FILE, runFile, BARE].flatMap((engine) => ["--allow-engine", engine]);
const server = await serve({ after }, { flags });

/** What an engine says when a shell starts it and it is sent these commands and asked for a move. */
function answers(command, commands) {
  const input = [...commands, "newgame Base", "bestmove depth 1", "exit", ""].join("\n");
  const env = { ...process.env, KEY: "hunter2" };
  const said = execFileSync("sh", ["-c", command], { cwd: server.folder, env, input }).toString();
  assert.doesNotMatch(said, /^err/m);
  assert.match(said, /^Base;NotStarted;White\[1\]\nok\nw[A-Z]\d?\nok$/m);
  return said;
}

const copyButton = (page, what) => page.getByRole("button", { name: `Copy the ${what}` });

test("a real engine starts with the command, the file and the options that the page gives", async () => {
  const depth = { name: "QuiescentSearchMaxDepth", start: 1, low: 0, high: 2, step: 1 };
  const run = await server.finishRun({
    ...BRIEF,
    engine: { command: WITH_FILE, options: [QUEEN, depth] },
  });
  const [member] = await server.call(`/api/runs/${run.id}/standings`);
  const profile = await server.call(`/api/individuals/${member.id}`);
  const [queen, plies] = profile.options.map(({ value }) => value);
  assert.doesNotMatch(JSON.stringify(profile), /hunter2/);

  await visit(server, `/individuals/${member.id}`, async (page) => {
    const file = await download(server, group(page, "Filled-in file").getByRole("link"));
    assert.deepEqual(Object.values(JSON.parse(file.text).weights), [Number(queen)]);
    const command = await copied(copyButton(page, "command"));
    assert.equal(command, await group(page, "Command").locator("pre").innerText());
    assert.ok(command.endsWith(file.name), command);
    const said = answers(command, [await copied(copyButton(page, "UHP options"))]);
    assert.match(said, new RegExp(`^QuiescentSearchMaxDepth;int;${plies};`, "m"));

    for (const tab of ["", "/standings", "/weights", "/log", "/config"]) {
      await page.goto(`/runs/${run.id}${tab}`);
      await page.getByText("· engine run").waitFor();
      assert.doesNotMatch(await page.locator("main").innerHTML(), /quiescence|hunter2/, tab);
    }
  });
});

test("a run that has had no challenge shows where it is going, in numbers that its engine reads", async () => {
  const { id } = await server.call("/api/runs", {
    ...BRIEF,
    generations: 1000,
    challenge: { every: 1000 },
    evolution: { strategy: "genetic", population: 4 },
    engine: { command: STRICT, options: [QUEEN] },
  });
  await waitFor("a generation", async () => (await server.call(`/api/runs/${id}`)).generation > 0);
  await server.call(`/api/runs/${id}/pause`, {});
  const steps = async (page) => {
    const report = region(page, "Parameters");
    await report.getByRole("table").waitFor();
    const [[champion], [guess]] = [await column(report, 3), await column(report, 4)];
    assert.equal(champion, "-50.5");
    assert.notEqual(parseFloat(guess), QUEEN.start);
    assert.doesNotMatch(await report.innerText(), /Unmoved/);
    answers(`'${strict}' Queen:${guess.split(/\s/)[0]}`, []);
    answers(await copied(copyButton(page, "command")), []);
    assert.equal(await copied(copyButton(page, "values")), "Queen:-50.5");
    await assertTidy(page);
  };
  await visit(server, `/runs/${id}/weights`, steps, PHONE);
});

test("a listed engine with {params} plays a match as it is offered, or asks for its values", () => {
  const steps = async (page) => {
    const [first, second] = [group(page, "Player 1"), group(page, "Player 2")];
    await first.waitFor();
    const offered = await first
      .getByRole("option", { name: /strict-engine/ })
      .evaluateAll((options) => options.map(({ value }) => value));
    await first.getByRole("combobox", { name: "Player 1" }).selectOption(offered[0]);
    await second.getByRole("combobox", { name: "Player 2" }).selectOption(offered[1]);
    assert.equal(await input(first, "Parameters").inputValue(), "Queen=-50.5");
    await input(page, "Pairs of games").fill("1");
    await input(region(page, "Search"), "Search depth").fill("1");
    await input(page, "Ply limit").fill("1");
    await press(page, "Start match");
    assert.match(await errorOf(page, "players[1]"), /needs its parameters/);
    assert.ok(await errorOf(page, "max_plies"));

    await input(page, "Ply limit").fill("20");
    await input(second, "Parameters").fill("Queen:-3");
    await press(page, "Start match");
    await shownState(page, "finished");
    await region(page, "Forfeits").getByText("Nobody has forfeited").waitFor();
    for (const name of await column(region(page, "Players"), 1))
      assert.match(name, /strict-engine/);
  };
  return visit(server, "/matches/new", steps, { expected: /422/ });
});

test("a yardstick's menu has the engines whose values are known", () =>
  visit(server, "/new", async (page) => {
    const menu = input(page, "Yardsticks");
    await menu.waitFor();
    const offered = await menu.getByRole("option", { name: /strict-engine/ }).allTextContents();
    assert.equal(offered.length, 1);
    const run = await server.finishRun({
      ...BRIEF,
      proof: { ...BRIEF.proof, yardsticks: offered },
    });
    assert.deepEqual([run.champion.yardsticks[0].games, run.forfeits], [2, 0]);
  }));

test("a shortened command keeps the engine's name", () => {
  const flags = "--threads 1 --hash 64 --book none --log off";
  for (const [command, name] of [
    ["/home/someone/projects/hive/target/release/nokamute uhp", "nokamute uhp"],
    [`/home/someone/projects/hive/MzingaEngine ${flags}`, "MzingaEngine"],
    [`python3 /home/someone/projects/hive/my_engine.py ${flags}`, "my_engine.py"],
    [`'/home/someone/my projects/hive/the engine' ${flags}`, "the engine"],
    [String.raw`C:\Users\someone\Documents\Hive\bee.exe ${flags}`, "bee.exe"],
  ]) {
    const short = shortened(`uhp:${command}`);
    assert.ok(short.includes(name) && short.length <= 40, short);
  }
});

test("two members of a run of margins show their margins, and where they differ", async () => {
  const run = await server.finishRun({ ...BRIEF, margins: ["*"] });
  const members = await server.call(`/api/runs/${run.id}/individuals?generation=1&role=member`);
  const [a, b] = await Promise.all(
    members.slice(-2).map(({ id }) => server.call(`/api/individuals/${id}`)),
  );
  const differing = a.margins.filter(({ value }, i) => value !== b.margins[i].value);
  assert.ok(differing.length > 0);
  assert.deepEqual(a.formats, ["json"]);
  await visit(server, `/individuals/${a.id}?margins_rows=all`, async (page) => {
    const margins = region(page, "Search margins");
    await margins.waitFor();
    const [names, values] = [await column(margins, 1), await column(margins, 2)];
    for (const { name, value } of a.margins) assert.equal(values[names.indexOf(name)], `${value}`);

    await page.goto(`/compare/individuals?a=${a.id}&b=${b.id}`);
    await margins.getByText(`They differ in ${differing.length} of`).waitFor();
    assert.equal((await column(margins, 2))[0], `${differing[0].value}`);
    await assertTidy(page);
  });
});

test("a start from a feature file's own weights is not called hand", async () => {
  const run = await server.finishRun({
    ...BRIEF,
    features: {
      base: "mzinga",
      feature: [{ name: "Held", count: "pieces", require: { locked: true } }],
      weights: { Held: -500 },
    },
  });
  const given = await server.call(`/api/runs/${run.id}/individuals?generation=0`);
  assert.deepEqual(
    given.filter(({ name }) => name === "hand").map(({ role }) => role),
    ["hand"],
  );
});
