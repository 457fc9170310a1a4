// The pane beside a table: the selected row's sentences, and all its values.

import { links } from "./address.js";
import { cellContent, cellText, columnOf, isExample, PASSAGE, rowName, wordLink } from "./cells.js";
import { box, definitions, element, fill, link, note } from "./dom.js";
import { literally } from "./search.js";
import { capitalized, documentName, spaced } from "./wording.js";

/** Running text. In the workbench a click on any of its words opens that word's page. */
export function prose(text) {
  if (!links.word) return text;
  const pieces = text.split(/([\p{L}\p{N}][\p{L}\p{M}\p{N}_]*(?:[-'’][\p{L}\p{M}\p{N}_]+)*)/u);
  return pieces.map((piece, place) => (place % 2 ? element("span", { className: "word" }, piece) : piece));
}

/** A sentence with its matches marked. `marks` holds starts and ends, in characters. */
export function marked(text, marks) {
  const characters = [...text];
  const piece = (start, end) => characters.slice(start, end).join("");
  const nodes = [];
  let done = 0;
  for (let at = 0; at < marks.length; at += 2) {
    const [start, end] = [Math.max(done, marks[at]), marks[at + 1]];
    if (end <= start) continue;
    if (nodes.length && piece(done, start) === " ") nodes.at(-1).append(piece(done, end));
    else
      nodes.push(
        prose(piece(done, start)),
        element("mark", { className: links.word ? "word" : "" }, piece(start, end)),
      );
    done = end;
  }
  return [...nodes, prose(piece(done))];
}

function quotation(content, source, sentence) {
  const name = source && documentName(source);
  const cite = name && element("cite", {}, links.sentence ? link(links.sentence(sentence), name) : name);
  return element("blockquote", {}, element("p", { dir: "auto" }, content), cite);
}

const part = (title, ...content) => element("section", {}, element("h4", {}, title), content);

function exampleGroup([heading, hits], sentences, isAlone) {
  const quote = ([number, marks]) => {
    const [source, text, sentence] = sentences[number];
    return quotation(marked(text, marks), source, sentence);
  };
  if (heading === null) {
    return part(
      "In the same context",
      hits.map((hit, place) => place % 2 && box("parallel", quote(hits[place - 1]), quote(hit))),
    );
  }
  const title = isAlone || !heading ? "In the text" : ["Examples of ", element("b", {}, heading)];
  return part(title, hits.length ? hits.map(quote) : note("No sentence has it in this form."));
}

/** Sentences that the analysis itself chose. They come without marks, so the row's words are marked as spelt. */
function ownExamples(table, row) {
  const words = table.subject.map((name) => cellText(columnOf(table, name), row)).filter(Boolean);
  const pattern = new RegExp(`(?<!\\p{L})(${words.map(literally).join("|") || "(?!)"})`, "iu");
  const quote = (text) =>
    quotation(text.split(pattern).map((piece, place) => (place % 2 ? element("mark", {}, piece) : prose(piece))));
  return table.columns.filter(isExample).flatMap((column) => {
    const quotes = [column.values[row] ?? []].flat().filter(Boolean).map(quote);
    return quotes.length ? part(capitalized(spaced(column.name)), quotes) : [];
  });
}

function sentencesOf(table, row, { groups, sentences }) {
  const own = groups.some(([, hits]) => hits.length) ? [] : ownExamples(table, row);
  return own.length ? own : groups.map((group) => exampleGroup(group, sentences, groups.length === 1));
}

function valuesOf(table, row) {
  const isListed = (column) =>
    cellText(column, row) !== "" && !isExample(column) && ![...PASSAGE, "evidence", "reason"].includes(column.name);
  const name = (column) => element("abbr", { title: column.meaning }, spaced(column.name));
  return definitions(
    table.columns.filter(isListed).map((column) => [name(column), cellContent(column, row, 0)]),
    "values",
  );
}

export class Details {
  node = element("aside", { className: "details", ariaLabel: "The selected row", tabIndex: 0 });
  verdicts = box("verdicts");

  /** `source.examples(table, row)` gives a row's groups of sentences, at once or as a promise. */
  constructor(source) {
    this.source = source;
  }

  async show(table, row, ...more) {
    const sentences = box("sentences");
    if (row === null) return fill(this.node);
    const evidence = columnOf(table, "evidence") ?? columnOf(table, "reason");
    const isWord = columnOf(table, table.subject[0]).words;
    fill(
      this.node,
      element("h3", { dir: "auto" }, rowName(table, row, isWord ? (word) => wordLink(word) : undefined)),
      evidence?.kind === "text" && element("p", { className: "evidence" }, capitalized(cellText(evidence, row))),
      this.verdicts,
      sentences,
      more,
      part("Values", valuesOf(table, row)),
    );
    this.node.scrollTop = 0;
    try {
      const examples = this.source.examples(table, row);
      fill(sentences, sentencesOf(table, row, examples instanceof Promise ? await examples : examples));
    } catch (error) {
      fill(sentences, note(error.message));
    }
  }
}
