// Tables as files for a spreadsheet.

/** @typedef {string | number | null} Value */

/** @param {Value} value */
function cell(value) {
  if (typeof value !== "string") return String(value ?? "");
  // A spreadsheet would run text that starts like a formula.
  const text = /^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value;
  return /[",;\r\n\t]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {Value[][]} rows */
export const csvText = (rows) => rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("");
