// All that the pages show differently for each kind of run.

/**
 * @typedef {object} Kind
 * @property {(run: Pick<Api.Run, "features">) => string} title what such a run is called
 * @property {string} values what its individuals differ in
 * @property {string} tab the name of the page that shows those
 * @property {"weights" | "parameters"} report what that page holds
 * @property {string} zero the player at 0 Elo
 * @property {string} zeroRole what that player's own page calls it
 * @property {boolean} hasModels whether its individuals are hivetune's own models
 * @property {boolean} showsMargins even those that have their default values
 * @property {string | null} onlyJson what its files hold that the other formats cannot
 * @property {string | null} withoutNetwork what to say of a champion that has none
 * @property {string | null} takeAway the link to what starts its champion elsewhere
 * @property {(run: Api.Run) => string[]} unusedKeys keys and tables of its run file that have no effect
 */

/** @type {Kind} */
const LINEAR = {
  title: ({ features }) => `${features} features`,
  values: "weights",
  tab: "Weights",
  report: "weights",
  zero: "hand",
  zeroRole: "hand",
  hasModels: true,
  showsMargins: false,
  onlyJson: null,
  withoutNetwork: null,
  takeAway: null,
  unusedKeys: () => [],
};

/** @type {Record<Api.SubjectKind, Kind>} */
const KINDS = {
  linear: LINEAR,
  network: {
    ...LINEAR,
    onlyJson: "a network",
    withoutNetwork: "It has no network yet, so they make its whole score.",
  },
  margins: {
    ...LINEAR,
    title: () => "search margins",
    values: "search margins",
    tab: "Margins",
    report: "parameters",
    showsMargins: true,
    onlyJson: "search margins",
  },
  engine: {
    ...LINEAR,
    title: () => "engine run",
    values: "parameters",
    tab: "Parameters",
    report: "parameters",
    zero: "the untuned engine",
    zeroRole: "untuned",
    hasModels: false,
    takeAway: "Its command",
    unusedKeys: ({ config }) => [
      ...["features", "margins", "weights", "network", "fit"],
      ...["search.quiescence", "challenge.search.quiescence"],
      // A yardstick may be one of hivetune's own models.
      ...(config.proof?.yardsticks?.some((player) => player !== "hand")
        ? []
        : ["proof.search.quiescence"]),
    ],
  },
};

/** @param {Api.Run} run */
export const kindOf = (run) => KINDS[run.kind];

/** Such as "rich features" or "engine run". @param {Api.Run} run */
export const kindWords = (run) => kindOf(run).title(run);
