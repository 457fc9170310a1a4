// The pane beside a table: the selected row's sentences, and all its values.

const NAMING = ["term", "concept", "candidate", "word", "context"];
const PASSAGE = ["left", "match", "right"];

function rowName(layout, table, row) {
  const text = (name) => {
    const column = table.columns.find((one) => one.name === name);
    if (column?.kind !== "list") return column ? cellText(column, row) : "";
    return column.values[row].map(itemText).join(layout.evidence === "sequence" ? " … " : " + ");
  };
  return layout.subject.map(text).filter(Boolean).join(layout.joint) || text(table.columns[0].name);
}

/** A sentence with its matches marked. `marks` holds starts and ends, in characters. */
function marked(text, marks) {
  const characters = [...text];
  const piece = (start, end) => characters.slice(start, end).join("");
  const nodes = [];
  let done = 0;
  for (let at = 0; at < marks.length; at += 2) {
    const [start, end] = [Math.max(done, marks[at]), marks[at + 1]];
    if (end <= start) continue;
    if (nodes.length && piece(done, start) === " ") nodes.at(-1).append(piece(done, end));
    else nodes.push(piece(done, start), element("mark", {}, piece(start, end)));
    done = end;
  }
  return [...nodes, piece(done)];
}

function exampleGroup([heading, hits], sentences, isAlone) {
  const quote = ([number, marks]) => {
    const [source, text] = sentences[number];
    const name = /^\d+$/.test(source) ? `document ${source}` : source;
    return element("blockquote", {}, element("p", { dir: "auto" }, marked(text, marks)), element("cite", {}, name));
  };
  if (heading === null) {
    const twos = hits.flatMap((hit, place) => (place % 2 ? element("div", { className: "parallel" }, quote(hits[place - 1]), quote(hit)) : []));
    return element("section", {}, element("h4", {}, "In the same context"), twos);
  }
  const quotes = hits.length ? hits.map(quote) : element("p", { className: "note" }, "No sentence has it in this form.");
  const title = isAlone ? ["Examples"] : ["Examples of ", element("b", {}, heading)];
  return element("section", {}, element("h4", {}, title), quotes);
}

/** A line of a concordance is its own example. */
function passage(table, row) {
  const [left, match, right] = PASSAGE.map((name) => cellText(table.columns.find((one) => one.name === name), row));
  const text = element("p", { dir: "auto" }, `${left} `, element("mark", {}, match), ` ${right}`);
  return element("section", {}, element("h4", {}, "Sentence"), element("blockquote", {}, text));
}

/** Sentences that the analysis itself chose. They come without marks, so the row's words are marked as spelt. */
function ownExamples(table, row) {
  const words = table.columns.filter((column) => NAMING.includes(column.name)).map((column) => cellText(column, row));
  const escaped = words.filter(Boolean).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`(?<!\\p{L})(${escaped.join("|") || "(?!)"})`, "iu");
  const quote = (text) => {
    const pieces = text.split(pattern).map((piece, place) => (place % 2 ? element("mark", {}, piece) : piece));
    return element("blockquote", {}, element("p", { dir: "auto" }, pieces));
  };
  return table.columns.filter(isExample).flatMap((column) => {
    const quotes = [column.values[row] ?? []].flat().filter(Boolean).map(quote);
    return quotes.length ? element("section", {}, element("h4", {}, capitalized(spaced(column.name))), quotes) : [];
  });
}

function detailsOf(layout, table, examples, row) {
  if (row === null) return [];
  const groups = examples?.rows[row].map((number) => examples.groups[number]) ?? [];
  const hasHits = groups.some(([, hits]) => hits.length);
  const own = hasHits ? [] : ownExamples(table, row);
  const inPassage = layout.subject.includes("match") ? PASSAGE : [];
  const evidence = table.columns.filter((column) => column.name === "evidence" && column.kind === "text");
  const values = table.columns
    .filter((column) => cellText(column, row) !== "" && !isExample(column) && !inPassage.includes(column.name))
    .filter((column) => !evidence.includes(column))
    .map((column) => [spaced(column.name), cellContent(column, row), MEANINGS.get(column.name)]);
  return [
    element("h3", { dir: "auto" }, rowName(layout, table, row)),
    ...evidence.map((column) => element("p", { className: "evidence" }, capitalized(cellText(column, row)))),
    ...(inPassage.length ? [passage(table, row)] : []),
    ...(own.length ? own : groups.map((group) => exampleGroup(group, examples.sentences, groups.length === 1))),
    element("section", {}, element("h4", {}, "Values"), definitions(values, "values")),
  ];
}
