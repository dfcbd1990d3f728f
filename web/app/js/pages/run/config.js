// A run's settings, as the run file that would repeat it.

import * as api from "../../api/routes.js";
import { autoEntry } from "../../text/automatic.js";
import { kindOf } from "../../text/kinds.js";
import { h, patch } from "../../ui/dom.js";
import { download } from "../../ui/files.js";
import { button, card } from "../../ui/parts.js";
import { copy } from "../../ui/toast.js";
import { runShell } from "./shell.js";

const LONGEST_LINE = 400;
const LONGEST_TEXT = 12;

/** Cuts short the files that a run file holds: a player on its line, a book on many. @param {string} file */
function abridged(file) {
  const long = new RegExp(`^(.{${LONGEST_LINE}}).+$`, "gm");
  const tall = new RegExp(`(= ("""|''')\n(?:(?!\\2).*\n){${LONGEST_TEXT}})[^]*?\\2`, "g");
  return file.replace(tall, "$1…\n$2").replace(long, "$1 …");
}

/** The run's `auto` list. Challenges with no search of their own follow the tournaments'. @param {Api.Run} run */
function automaticKeys({ config }) {
  const auto = config.auto ?? [];
  const challenge = /** @type {Record<string, unknown>} */ (config.challenge);
  const follows = JSON.stringify(challenge.search) === JSON.stringify(config.search);
  return auto.includes("search") && follows ? [...auto, "challenge.search"] : auto;
}

/**
 * The file's lines without those that have no effect, and with a comment in place of each value
 * that the run chooses by itself.
 * @param {string} file @param {string[]} auto @param {string[]} unused
 */
function lines(file, auto, unused) {
  let table = "";
  return file.split(/(?<=\n)/).map((line) => {
    const heading = line.match(/^\[+(.*?)\]+\n$/);
    table = heading?.[1] ?? table;
    const name = line.match(/^(\w+) = /)?.[1];
    const key = [table, name].filter(Boolean).join(".");
    if (autoEntry(unused, key)) return null;
    if (heading) return h("b", {}, line);
    return name && autoEntry(auto, key) ? h("i", {}, `# ${name} is automatic\n`) : line;
  });
}

/** @type {import("../../app/router.js").Page} */
export async function configPage(view) {
  const [text, note] = [h("pre", { tabindex: 0 }), h("span")];
  let shown = "";
  const load = () => Promise.all([api.runFile(view.id), api.run(view.id)]);

  /** @param {[string, Api.Run]} loaded */
  function draw([file, run]) {
    const auto = automaticKeys(run);
    const unused = kindOf(run).unusedKeys(run);
    shown = file;
    patch(text, lines(abridged(file), auto, unused));
    patch(
      note,
      "Every setting, with the defaults filled in. It repeats the run on any machine.",
      unused.length > 0 && " Those that do not apply to this run are only in a copy or a download.",
      file.includes("***") && " A variable's value may be secret, so *** stands for it.",
      abridged(file) !== file &&
        " The files within it are cut short here, and whole in a copy or a download.",
      auto.length > 0 &&
        " The run chooses the automatic ones as it goes. A copy or a download has a default value for each of those, which counts only if you change it.",
    );
  }

  const [shell] = await Promise.all([
    runShell(view, "Config"),
    view.follow(load, draw, { on: ["state"], run: view.id }),
  ]);
  const tools = [
    button("Copy", () => copy(shown, "run file"), { class: "small" }),
    download("Download", `/api/runs/${view.id}/config`),
  ];
  return [shell, card({ title: "Run file", note, tools }, text)];
}
