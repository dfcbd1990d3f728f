// Light or dark. A plain script, not a module, so that it runs before the first paint.
{
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");

  /** @param {string} [choice] what to remember; nothing to recall it */
  const remembered = (choice) => {
    try {
      if (choice) localStorage.setItem("theme", choice);
      return localStorage.getItem("theme");
    } catch {
      return choice; // The browser is set to refuse storage.
    }
  };

  /** @param {string} [choice] */
  const apply = (choice) => {
    root.dataset.theme = remembered(choice) ?? (system.matches ? "dark" : "light");
  };

  apply();
  system.addEventListener("change", () => apply());
  addEventListener("DOMContentLoaded", () => {
    const toggle = () => apply(root.dataset.theme === "dark" ? "light" : "dark");
    document.getElementById("theme")?.addEventListener("click", toggle);
  });
}
