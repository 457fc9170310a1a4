// Finding rows by whole words, in any of their forms.

import { cellText } from "./cells.js";

const LETTER = "[\\p{L}\\p{N}]";
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

export const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Text as it is searched: without case and accents, and with joined and hyphenated words apart. */
export function folded(text) {
  const plain = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return plain.toLowerCase().replaceAll("’", "'").replace(/[_-]/g, " ");
}

export class Search {
  /** `families` are lists of the forms that one word has in the corpus, such as tax, taxes, taxed. */
  constructor(families = []) {
    this.families = families;
  }

  formsOf(word) {
    this.forms ??= Map.groupBy(
      this.families.map((family) => family.map(folded)).flatMap((family) => family.map((form) => ({ form, family }))),
      ({ form }) => form,
    );
    return new Set([word, ...(this.forms.get(word) ?? []).flatMap(({ family }) => family)]);
  }

  /** A pattern for each word of a query. A * stands for any letters. */
  patterns(query) {
    return folded(query)
      .split(/\s+/)
      .filter(Boolean)
      .map((word) => {
        const choices = [...this.formsOf(word)]
          .map((form) => form.split(/\*+/).map(literally).join(`${LETTER}*`))
          .join("|");
        return new RegExp(UNSPACED.test(word) ? choices : `(?<!${LETTER})(?:${choices})(?!${LETTER})`, "u");
      });
  }

  /** The rows that hold every word of the query in these columns. */
  filter(rows, query, columns) {
    const patterns = this.patterns(query);
    if (!patterns.length) return rows;
    for (const column of columns) column.folded ??= column.values.map((_, row) => folded(cellText(column, row)));
    return rows.filter((row) =>
      patterns.every((pattern) => columns.some((column) => pattern.test(column.folded[row]))),
    );
  }
}
