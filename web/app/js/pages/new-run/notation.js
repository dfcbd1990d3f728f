// How lists and tables of the run file are typed into the form. JSON is understood too.

/**
 * @typedef {object} Notation
 * @property {string} help how to write it
 * @property {boolean} hasLines whether it takes one line for each item
 * @property {(text: string) => unknown} read throws what is wrong with the text
 * @property {(value: unknown) => string} write
 */

/** @param {string} text */
function number(text) {
  const value = Number(text.replace("−", "-"));
  if (!Number.isFinite(value) || text === "") throw new Error(`“${text}” is not a number.`);
  return value;
}

/** @param {string} text */
const linesOf = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** @param {string} example @param {(item: string) => unknown} readItem @returns {Notation} */
const list = (example, readItem) => ({
  help: `Separate them with commas, as in ${example}.`,
  hasLines: false,
  read: (text) => (text.match(/[^\s,;]+/g) ?? []).map(readItem),
  write: (value) => /** @type {unknown[]} */ (value).join(", "),
});

/** @param {string} help @param {(lines: string[]) => unknown} read @returns {Notation} */
const lines = (help, read) => ({
  help,
  hasLines: true,
  read: (text) => read(linesOf(text)),
  write: (value) => (Object.keys(Object(value)).length > 0 ? JSON.stringify(value) : ""),
});

/** @param {[string, unknown][]} entries */
function tableOf(entries) {
  const names = entries.map(([name]) => name);
  const repeated = names.find((name, i) => names.indexOf(name) !== i);
  if (repeated) throw new Error(`${repeated} is given twice.`);
  return Object.fromEntries(entries);
}

/** A line such as `Queen start=8 low=0 fixed`. @param {string} line @returns {[string, Record<string, unknown>]} */
function namedNumbers(line) {
  const [name, ...words] = line.replace(/\s*=\s*/g, "=").split(/,?\s+/);
  if (name.includes("=")) throw new Error(`Begin “${line}” with a name and a space.`);
  const entries = words.map((word) => {
    const [, key, value] = word.match(/^([^=]*)(?:=(.*))?$/) ?? [];
    return /** @type {[string, unknown]} */ ([key, value === undefined || number(value)]);
  });
  return [name, tableOf(entries)];
}

/** Lines of `NAME = VALUE`. @param {string} example @param {(text: string) => unknown} readValue */
const assignments = (example, readValue) =>
  lines(`Write one on each line, as in ${example}.`, (written) =>
    tableOf(
      written.map((line) => {
        const [, name, value] = line.match(/^([^\s=]+)\s*=\s*(.*)$/) ?? [];
        if (!name) throw new Error(`Write “${line}” as NAME = VALUE.`);
        return [name, readValue(value)];
      }),
    ),
  );

/** A number, or a text with or without quotes. Several make a list. @param {string} text */
function condition(text) {
  const items = text.replace(/^\[|\]$/g, "").split(",");
  const values = items.map((item) => {
    const bare = item.trim().replace(/^"(.*)"$/, "$1");
    return /^(-?\d+(\.\d+)?|true|false)$/.test(bare) ? JSON.parse(bare) : bare;
  });
  return values.length === 1 ? values[0] : values;
}

const CONDITIONS = assignments('plies = ">= 4" or white_first = Ladybug, Spider', condition);
const PATTERNS = list("QueenBee.*, *.IsPinnedWeight", String);

/** @type {Record<string, Notation>} */
const NOTATIONS = {
  margins: list("futility_*, order_gain", String),
  "challenge.sprt": list("0, 30", number),
  "weights.tune": PATTERNS,
  "weights.freeze": PATTERNS,
  "weights.bounds": lines("Write one on each line, as in QueenBee.* low=-500 high=0.", (written) =>
    tableOf(written.map(namedNumbers)),
  ),
  "engine.options": lines(
    "Write one on each line, as in Queen start=8 low=0 high=16 step=1.",
    (written) => written.map(namedNumbers).map(([name, numbers]) => ({ name, ...numbers })),
  ),
  "engine.env": assignments("EVAL = {params}", String),
  "openings.require": CONDITIONS,
  "openings.avoid": CONDITIONS,
};

/** A key with no notation is one number or one text. @param {Api.Field} setting @returns {Notation | undefined} */
export function notationOf({ key, type }) {
  const notation = NOTATIONS[key] ?? (type === "array" ? list("one, two", String) : undefined);
  if (!notation) return undefined;

  /** @param {string} text */
  function read(text) {
    if (!/^(\[|\{\s*["}])/.test(text)) return notation.read(text);
    try {
      return JSON.parse(text);
    } catch {
      throw new Error(`This is not JSON. ${notation.help}`);
    }
  }

  return { ...notation, read };
}
