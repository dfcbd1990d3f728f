// A run's settings, as the run file that would repeat it.

import * as api from "../../api/routes.js";
import { h, patch } from "../../ui/dom.js";
import { button, card, download } from "../../ui/parts.js";
import { copy } from "../../ui/toast.js";
import { runShell } from "./shell.js";

/** @type {import("../../app/router.js").Page} */
export async function configPage(view) {
  const text = h("pre", { tabindex: 0 });
  /** @param {string} file */
  const draw = (file) =>
    patch(
      text,
      file.split(/^(\[.*\])$/m).map((part, i) => (i % 2 ? h("b", {}, part) : part)),
    );
  const [shell] = await Promise.all([
    runShell(view, "Config"),
    view.follow(() => api.runFile(view.id), draw, { on: ["state"], run: view.id }),
  ]);
  const tools = [
    button("Copy", () => copy(text.textContent ?? "", "run file"), { class: "small" }),
    download("Download", `/api/runs/${view.id}/config`),
  ];
  return [
    shell,
    card({ title: "Run file", note: "Every setting, with the defaults filled in.", tools }, text),
  ];
}
