import { saveFile } from "./dom.js";

/** As in textmine's own CSV files: an apostrophe keeps a spreadsheet from running a cell as a formula. */
function spreadsheetCell(value) {
  const text = typeof value === "string" && /^'*[=+\-@\t\r][\s\S]/.test(value) ? `'${value}` : String(value ?? "");
  return /[,;\t"\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const delimited = (rows, separator) =>
  rows.map((row) => `${row.map(spreadsheetCell).join(separator)}\r\n`).join("");

/** The byte-order mark tells Excel that the file is UTF-8, both for opening it and for saving it again. */
export const saveCsv = (name, rows) => saveFile(name, `\ufeff${delimited(rows, ",")}`, "text/csv");
