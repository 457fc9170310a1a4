// How the values of a column are shown and compared.

import { links } from "./address.js";
import { drawing, element } from "./dom.js";
import { formatNumber } from "./wording.js";

const collator = new Intl.Collator("en", { numeric: true });
const TAGGED = ["relation", "pos"];
export const PASSAGE = ["left", "match", "right"];

export const isNumeric = (column) => column.kind === "integer" || column.kind === "number";
export const isExample = (column) => /(^|_)example$|^sentences$/.test(column.name) && !isNumeric(column);
export const columnOf = (table, name) => table.columns.find((column) => column.name === name);
export const subjectColumns = (table) => table.subject.map((name) => columnOf(table, name));
export const itemText = (item) => (Array.isArray(item) ? item.join(" + ") : String(item));

/** One number of decimals for the whole column, so that its digits line up. */
function decimalsOf(column) {
  if (column.decimals === undefined) {
    const first = column.values.slice(0, 2000);
    const sizes = first.filter((value) => typeof value === "number" && value !== 0).map(Math.abs);
    const median = sizes.sort((a, b) => a - b)[sizes.length >> 1] ?? 1;
    const wanted = Math.min(5, Math.max(1, 2 - Math.floor(Math.log10(median))));
    column.decimals = column.values.every(Number.isInteger) && sizes.at(-1) > 1 ? 0 : wanted;
  }
  return column.decimals;
}

export function cellText(column, row) {
  const value = column.values[row];
  if (value === null) return "";
  if (isNumeric(column)) return formatNumber(value, column.kind === "integer" ? 0 : decimalsOf(column));
  return Array.isArray(value) ? value.map(itemText).join(", ") : value;
}

/** A cell for a spreadsheet, with numbers left as numbers. */
export const cellValue = (column, row) => (isNumeric(column) ? column.values[row] : cellText(column, row));

/** A word, which in the workbench leads to its own page. A set leads to each of its words, and KEY=VALUE to none. */
export function wordLink(word, tabIndex = 0) {
  const parts = word.split(" + ");
  if (links.word && parts.length > 1) return parts.map((one, place) => [place && " + ", wordLink(one, tabIndex)]);
  const text = element("bdi", {}, word);
  return links.word && !/\w=/.test(word)
    ? element("a", { className: "word", href: links.word(word), tabIndex }, text)
    : text;
}

export function tag(name, value) {
  const node = element("span", { className: "tag" }, value);
  node.dataset[name] = value;
  return node;
}

function sparkline(series) {
  const most = Math.max(...series) || 1;
  const points = series.map(
    (value, place) => `${1 + (108 * place) / Math.max(1, series.length - 1)} ${21 - (20 * value) / most}`,
  );
  return drawing(`M${points.join("L")}`, "0 0 110 22", "sparkline");
}

export function cellContent(column, row, tabIndex = -1) {
  const value = column.values[row];
  if (value === null || value === "") return [];
  if (isNumeric(column)) return cellText(column, row);
  if (column.kind === "series") return value.length ? sparkline(value) : [];
  const shown = (text) => (column.words ? wordLink(text, tabIndex) : element("bdi", {}, text));
  const item = (one) =>
    element(
      "span",
      { className: "item" },
      [one].flat().map((word, place) => [place && " + ", shown(String(word))]),
    );
  if (column.kind === "list") return value.map((one) => [item(one), " "]);
  return TAGGED.includes(column.name) ? tag(column.name, value) : shown(value);
}

/** The words that name a row. `show` makes each into text or a link. */
export function rowName(table, row, show = (word) => word) {
  const between = (parts, joint) => parts.flatMap((part, place) => (place ? [joint, part] : [part])).flat();
  const wordSet = (words) =>
    between(
      [words].flat().map((word) => show(String(word))),
      " + ",
    );
  const sides = subjectColumns(table).map((column) => [column.values[row] ?? []].flat().filter((one) => one !== ""));
  const named = sides
    .filter((side) => side.length)
    .map((side) => between(side.map(wordSet), table.ordered ? " … " : " + "));
  return between(named, table.joint);
}

/** What a column is sorted by. The text around a match goes by the word beside the match, then by the next. */
function sortKey(column, row) {
  if (isNumeric(column)) return Number(column.values[row]);
  const text = cellText(column, row);
  if (column.name !== "left" && column.name !== "right") return text;
  const words = text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return (column.name === "left" ? words.reverse() : words).slice(0, 4).join(" ");
}

/** Row numbers in the order of a column. Missing values come last, and ties keep their rank. */
export function sortedRows(rows, column, sign) {
  column.keys ??= column.values.map((_, row) => sortKey(column, row));
  const { keys, values } = column;
  const compare = isNumeric(column) ? (a, b) => (a > b) - (a < b) : collator.compare;
  const missing = (row) => values[row] === null || keys[row] === "";
  return rows.toSorted((a, b) => missing(a) - missing(b) || sign * compare(keys[a], keys[b]));
}
