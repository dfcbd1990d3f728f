// Numbers and times as the pages write them. A missing value is a dash.

/** @typedef {number | null | undefined} Maybe */

export const DASH = "–";

const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const short = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 4 });
const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** @param {(value: number) => string} write @returns {(value: Maybe) => string} */
const format = (write) => (value) =>
  typeof value === "number" ? write(value).replace(/^-0$/, "0").replace("-", "−") : DASH;

/** @param {string} text */
const withSign = (text) => (/^[−–]|^0$/.test(text) ? text : `+${text}`);

export const count = format(whole.format);
export const percent = format((share) => `${Number((share * 100).toFixed(1))}%`);

/** Three digits or so, whatever the size. */
export const amount = format((value) => {
  const size = Math.abs(value);
  if (size >= 1e5) return short.format(Number(value.toPrecision(3)));
  if (size > 0 && size < 1e-3) return value.toExponential(0);
  if (size < 1) return String(Number(value.toFixed(size < 0.1 ? 3 : 2)));
  return size >= 100 ? whole.format(value) : threeDigits.format(value);
});

/** In full and with a plain minus, as another program would read it. @param {Maybe} value */
export const exact = (value) => String(value ?? DASH);

/** A round number on an axis. */
export const tick = format((value) =>
  Math.abs(value) >= 1e4 ? short.format(value) : String(Number(value.toPrecision(8))),
);

/** A round time on an axis, in one unit. @param {number} seconds */
export function timeTick(seconds) {
  if (seconds >= 3600) return `${tick(seconds / 3600)} h`;
  return seconds >= 60 ? `${tick(seconds / 60)} min` : `${tick(seconds)} s`;
}

/** @param {Maybe} value */
export const signed = (value) => withSign(amount(value));

/** @param {Maybe} value */
export const elo = (value) => withSign(count(value));

/** The player that a scale is anchored at has none. @param {Api.MaybeElo} rating */
export const interval = ({ elo_low, elo_high }) =>
  elo_low === elo_high ? DASH : `${elo(elo_low)} to ${elo(elo_high)}`;

/** @param {number} number @param {string} noun @param {string} [plural] */
export const counted = (number, noun, plural = `${noun}s`) =>
  `${count(number)} ${number === 1 ? noun : plural}`;

export const duration = format((unrounded) => {
  const seconds = Math.round(unrounded);
  const [minutes, hours, days] = [60, 3600, 86_400].map((unit) => Math.floor(seconds / unit));
  if (days) return `${days} d ${hours % 24} h`;
  if (hours) return `${hours} h ${minutes % 60} min`;
  return minutes ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
});

const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB", "PB"];

export const bytes = format((size) => {
  const rounded = Number(size.toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(Math.max(rounded, 1)) / 3), BYTE_UNITS.length - 1);
  return `${threeDigits.format(rounded / 1000 ** power)} ${BYTE_UNITS[power]}`;
});

/** @param {string} time */
export const moment = (time) => clock.format(new Date(time));

/** @param {string} time */
export function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  return seconds < 5 ? "just now" : `${duration(seconds)} ago`;
}
